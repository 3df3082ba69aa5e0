# yaml-language-server: $schema=../reckon.schema.json
# Kepware IoT Gateway; see docs/producers/kepware.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["iotgateway/#"]}
    routes:
      - preset: kepware
        examples:
          - topic: iotgateway
            payload: '{"timestamp":1750000000900,"values":[{"id":"Dairy.Tank3.Level","v":71.4,"q":true,"t":1750000000000}]}'
            expect: {device: Dairy.Tank3, time: "2025-06-15T15:06:40Z", facts: {Level: 71.4}}
          - {topic: iotgateway/write, payload: '[{"id":"Dairy.Tank3.Valve","v":1}]', expect: {outcome: ignored}}
