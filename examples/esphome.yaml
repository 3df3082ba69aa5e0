# yaml-language-server: $schema=../reckon.schema.json
# ESPHome; see docs/producers/esphome.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["+/+/+/state"]}
    routes:
      - topic: "{node}/binary_sensor/{id}/state"
        device: "{node}"
        signal: "{id}"
        signals: {door: {type: boolean}}
        examples:
          - {topic: coldroom/binary_sensor/door/state, payload: "ON", expect: {facts: {door: true}}}
      - topic: "{node}/+/{id}/state"
        device: "{node}"
        signal: "{id}"
        null_values: [None]
        examples:
          - {topic: coldroom/sensor/temp/state, payload: "3.8", expect: {device: coldroom, facts: {temp: 3.8}}}
          - {topic: coldroom/sensor/temp/state, payload: None, expect: {dead_letters: [empty_value]}}
