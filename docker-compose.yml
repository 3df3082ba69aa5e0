# Reckon, its three servers and Grafana on one machine, reachable from that machine only.
# Set RECKON_TOKEN, POSTGRES_PASSWORD and GRAFANA_PASSWORD before the first start if others use it too.
name: reckon

services:
  reckon:
    build: .
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:-reckon}
      RECKON_TOKEN: ${RECKON_TOKEN:-reckon}
    ports: ["127.0.0.1:8640:8640"]
    # The folder, since a mounted file goes stale when an editor replaces it.
    volumes: ["./deploy:/etc/reckon:ro"]
    depends_on:
      timescaledb: {condition: service_healthy}
      mosquitto: {condition: service_healthy}
      temporal: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8640/readyz"]
      interval: 10s
      start_period: 1m

  timescaledb:
    image: timescale/timescaledb:2.19.3-pg17
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 256mb
    command: [postgres, -c, jit=off, -c, max_wal_size=4GB]
    environment:
      POSTGRES_DB: reckon
      POSTGRES_USER: reckon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-reckon}
      TIMESCALEDB_TELEMETRY: "off"
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["timescaledb:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, reckon]
      interval: 5s
      start_period: 1m

  mosquitto:
    image: eclipse-mosquitto:2.0.20
    restart: unless-stopped
    stop_grace_period: 1m
    ports: ["127.0.0.1:1883:1883"]
    volumes:
      - ./deploy/mosquitto.conf:/mosquitto/config/mosquitto.conf:ro
      - mosquitto:/mosquitto/data
    healthcheck:
      test: [CMD, mosquitto_sub, -t, $$SYS/broker/version, -C, "1", -W, "3"]
      interval: 10s
      start_period: 30s

  # The development server, with its web UI. Reckon's state is all in PostgreSQL.
  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command:
      - server
      - start-dev
      - --ip=0.0.0.0
      - --log-level=error
      - --db-filename=/home/temporal/temporal.db
      - --sqlite-pragma=journal_mode=wal
      - --sqlite-pragma=synchronous=normal
      - --dynamic-config-value=history.transferProcessorMaxPollRPS=1000
      - --dynamic-config-value=system.enableActivityEagerExecution=true
      - --dynamic-config-value=frontend.enableServerVersionCheck=false
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
    volumes: ["temporal:/home/temporal"]
    healthcheck:
      test: [CMD, temporal, operator, cluster, health, --address, "127.0.0.1:7233"]
      interval: 10s
      start_period: 1m

  grafana:
    image: grafana/grafana:12.0.2
    restart: unless-stopped
    environment:
      GRAFANA_PASSWORD: ${GRAFANA_PASSWORD:-reckon}
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-reckon}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/reckon.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      grafana-user: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 1m

  # Gives Grafana a login that can only read, once Reckon has migrated, and exits.
  grafana-user:
    image: timescale/timescaledb:2.19.3-pg17
    restart: "no"
    entrypoint: [psql, -q, -h, timescaledb, -U, reckon, -v, ON_ERROR_STOP=1, -f, /grafana/grants.sql, -f, /grafana/user.sql]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:-reckon}
      GRAFANA_PASSWORD: ${GRAFANA_PASSWORD:-reckon}
    volumes: ["./deploy/grafana:/grafana:ro"]
    depends_on:
      reckon: {condition: service_healthy}

volumes:
  grafana:
  timescaledb:
  mosquitto:
  temporal:
