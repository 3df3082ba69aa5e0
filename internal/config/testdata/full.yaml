database: postgres://reckon:${TEST_PASSWORD}@db.example.com/reckon
temporal:
  address: temporal.example.com:7233
  namespace: plant
  task_queue: reckon
  api_key: ${TEST_PASSWORD}
  tls: true
  ui: https://temporal.example.com
http: {listen: "0.0.0.0:8640", token: "${TEST_PASSWORD}"}
streams:
  plant:
    mqtt:
      url: ssl://reckon:${TEST_PASSWORD}@broker.example.com
      topics: ["plant/#", "site/+/oven"]
      tls: {ca_file: certs/ca.pem}
    batch: {interval: 250ms, max_messages: 5000, max_bytes: 2MiB}
    timestamping: {mode: client-require, uncapped: false, on_violation: reject}
    fact_time: {earliest: 2020-01-01, max_ahead: 0s}
    limits: {max_payload: 64KiB}
    retention: {archive: off}
    freshness: {max_silence: 1h30m, during: "* 6-21 * * 1-5"}
    routes:
      - {name: commands, topic: "plant/+/+/set", ignore: "Commands are not measurements."}
      - name: ovens
        topic: "plant/{line}/{oven}/telemetry"
        device: "{line}/{oven}"
        null_values: [N/A, null]
        signals: {temp: {unit: "°C", scale: 0.1, min: -40}}
        rules: [{check: "good <= total", reason: "More good parts than parts."}]
        examples:
          - {topic: plant/a/7/telemetry, payload: '{"temp":1815}', expect: {outcome: stored, facts: {temp: 181.5}}}
  lab:
licenses:
  - {name: historian, expires: 2027-06-30}
schedules: {audit: "@every 90s"}
alerts:
  webhooks: [{url: "https://chat.example.com/${TEST_PASSWORD}"}]
  email: {server: "smtp.example.com:587", from: reckon@example.com, to: [night@example.com]}
timezone: Europe/Berlin
