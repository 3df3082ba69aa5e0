# yaml-language-server: $schema=../reckon.schema.json
# Zigbee2MQTT; see docs/producers/zigbee2mqtt.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["zigbee2mqtt/#"]}
    routes:
      - preset: zigbee2mqtt
        examples:
          - topic: zigbee2mqtt/store/door
            payload: '{"contact":true,"voltage":null,"last_seen":1750000000000}'
            expect: {device: store/door, facts: {contact: true}}
          - {topic: zigbee2mqtt/store/lamp/set/state, payload: "OFF", expect: {outcome: ignored}}
