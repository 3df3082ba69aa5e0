# Reckon with TimescaleDB, a real Temporal server and cold storage, for a broker that you already have.
# docs/production.md says how to start it. All ports are on loopback.
name: reckon-production

x-server: &server
  restart: unless-stopped
  stop_grace_period: 1m
  logging: {driver: local}

x-temporal-tools: &temporal-tools
  image: temporalio/admin-tools:1.31.2
  restart: "no"
  entrypoint: [/bin/sh, /setup.sh]
  volumes: ["./temporal/setup.sh:/setup.sh:ro"]

services:
  reckon:
    <<: *server
    build: {context: ../.., args: {VERSION: "${RECKON_VERSION:-devel}"}}
    read_only: true
    cap_drop: [ALL]
    # Only these reach the config. Add a line for each other ${NAME} that you write there.
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      RECKON_TOKEN: ${RECKON_TOKEN:?set it in .env}
      MQTT_URL: ${MQTT_URL:?set it in .env}
      MQTT_USERNAME: ${MQTT_USERNAME:-}
      MQTT_PASSWORD: ${MQTT_PASSWORD:-}
    ports: ["127.0.0.1:8640:8640"]
    # For a broker on this machine, since localhost would be the container.
    extra_hosts: ["host.docker.internal:host-gateway"]
    # The folder, since a mounted file goes stale when an editor replaces it.
    volumes: ["./config:/etc/reckon:ro", "cold:/var/lib/reckon/cold"]
    tmpfs: [/tmp]
    depends_on:
      timescaledb: {condition: service_healthy}
      temporal-namespace: {condition: service_completed_successfully}
    healthcheck:
      # With http.tls, write https and add --no-check-certificate.
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8640/readyz"]
      interval: 10s
      start_period: 1m

  timescaledb:
    <<: *server
    image: timescale/timescaledb:2.29.2-pg17
    shm_size: 256mb
    command: [postgres, -c, jit=off, -c, max_wal_size=4GB]
    environment:
      POSTGRES_DB: reckon
      POSTGRES_USER: reckon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      TIMESCALEDB_TELEMETRY: "off"
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["timescaledb:/var/lib/postgresql/data"]
    healthcheck: &postgres-is-up
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD-SHELL, "pg_isready -h 127.0.0.1 -U $$POSTGRES_USER"]
      interval: 5s
      start_period: 1m

  # Temporal has a server of its own. Its records are how Reckon notices that its database was restored from a backup.
  temporal-database:
    <<: *server
    image: postgres:17.6-alpine
    # Each of Temporal's four services may open 30 connections.
    command: [postgres, -c, max_connections=150]
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${TEMPORAL_PASSWORD:?set it in .env}
    volumes: ["temporal:/var/lib/postgresql/data"]
    healthcheck: *postgres-is-up

  temporal-schema:
    <<: *temporal-tools
    command: [schema]
    environment:
      SQL_PASSWORD: ${TEMPORAL_PASSWORD:?set it in .env}
    depends_on:
      temporal-database: {condition: service_healthy}

  temporal:
    <<: *server
    image: temporalio/server:1.31.2
    environment:
      DB: postgres12
      POSTGRES_SEEDS: temporal-database
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_PASSWORD:?set it in .env}
      # Temporal cannot change this number once it has started.
      NUM_HISTORY_SHARDS: "16"
      BIND_ON_IP: 0.0.0.0
      LOG_LEVEL: warn
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/config/dynamicconfig/reckon.yaml
    volumes: ["./temporal/dynamic.yaml:/etc/temporal/config/dynamicconfig/reckon.yaml:ro"]
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      start_period: 1m

  temporal-namespace:
    <<: *temporal-tools
    command: [namespace]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    <<: *server
    image: temporalio/ui:2.53.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: reckon
      # The UI has no login, so it only shows.
      TEMPORAL_DISABLE_WRITE_ACTIONS: "true"
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: {condition: service_healthy}

volumes:
  cold:
  timescaledb:
  temporal:
