apiVersion: 1
datasources:
  - name: Reckon
    uid: reckon
    type: grafana-postgresql-datasource
    url: timescaledb:5432
    user: grafana
    isDefault: true
    jsonData: {database: reckon, sslmode: disable, postgresVersion: 1500, maxOpenConns: 4}
    secureJsonData:
      password: $GRAFANA_PASSWORD
