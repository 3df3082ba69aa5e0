# yaml-language-server: $schema=../reckon.schema.json
# SenML; see docs/producers/senml.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["senml/#"]}
    routes:
      - topic: "senml/{device}"
        device: "{device}"
        format: senml
        examples:
          - topic: senml/tank3
            payload: '[{"bn":"milk:","bt":1750000000,"n":"temp","u":"Cel","v":3.8},{"n":"flow","s":5120}]'
            expect: {device: tank3, facts: {"milk:temp": 3.8, "milk:flow.sum": 5120}}
