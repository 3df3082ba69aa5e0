# yaml-language-server: $schema=../reckon.schema.json
# United Manufacturing Hub; see docs/producers/umh.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["umh/v1/#"]}
    routes:
      - preset: umh
        examples:
          - topic: umh/v1/dairy/north/filler/_historian/head2
            payload: '{"timestamp_ms":1750000000000,"speed":240}'
            expect: {device: dairy/north/filler, facts: {head2.speed: 240}}
          - topic: umh/v1/dairy/north/_raw/tank3/level
            payload: '{"timestamp_ms":1750000000000,"value":71.4}'
            expect: {device: dairy/north, facts: {tank3.level: 71.4}}
