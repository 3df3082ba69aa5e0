-- Grafana's login, for psql. Run it after what `reckon migrate --print-grants` prints.
\getenv password GRAFANA_PASSWORD
SELECT 'CREATE USER grafana IN ROLE reckon_reader' WHERE to_regrole('grafana') IS NULL \gexec
ALTER USER grafana PASSWORD :'password';
ALTER USER grafana SET statement_timeout = '60s';
