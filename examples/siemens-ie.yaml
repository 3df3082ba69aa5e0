# yaml-language-server: $schema=../reckon.schema.json
# Siemens Industrial Edge Databus; see docs/producers/siemens-ie.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["ie/d/j/simatic/v1/+/dp/r/#", "ie/m/j/simatic/v1/+/dp"]}
    routes:
      - preset: siemens-ie
        examples:
          - topic: ie/m/j/simatic/v1/s7c1/dp
            payload: >-
              {"connections":[{"name":"Filler","dataPoints":[{"topic":"ie/d/j/simatic/v1/s7c1/dp/r/Filler/default",
              "dataPointDefinitions":[{"id":"12","name":"Speed"}]}]}]}
            expect: {outcome: ignored}
          - topic: ie/d/j/simatic/v1/s7c1/dp/r/Filler/default
            payload: '{"seq":5,"vals":[{"id":"12","val":240,"ts":"2025-06-15T15:06:40.000Z","qc":3}]}'
            expect: {device: s7c1/Filler, facts: {Speed: 240}}
