# yaml-language-server: $schema=../reckon.schema.json
# ChirpStack; see docs/producers/chirpstack.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["application/+/device/+/event/up"]}
    routes:
      - preset: chirpstack
        examples:
          - topic: application/4/device/70b3d5000000a001/event/up
            payload: '{"time":"2025-06-15T15:06:40+00:00","deviceInfo":{"deviceName":"silo2"},"fCnt":18,"object":{"fill":62}}'
            expect: {device: silo2, facts: {fill: 62}}
