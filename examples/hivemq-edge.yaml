# yaml-language-server: $schema=../reckon.schema.json
# HiveMQ Edge; see docs/producers/hivemq-edge.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["edge/#"]}
    routes:
      - preset: hivemq-edge
        topic: "edge/#"
        examples:
          - topic: edge/filler
            payload: '{"value":240,"timestamp":1750000000000,"tagName":"speed"}'
            expect: {device: edge/filler, time: "2025-06-15T15:06:40Z", facts: {speed: 240}}
