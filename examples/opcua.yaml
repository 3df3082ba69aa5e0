# yaml-language-server: $schema=../reckon.schema.json
# OPC UA PubSub; see docs/producers/opcua.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["opcua/json/#"]}
    routes:
      - preset: opcua
        examples:
          - topic: opcua/json/data/filler/fast
            payload: >-
              {"MessageType":"ua-data","PublisherId":"filler","Messages":[{"DataSetWriterId":1,"SequenceNumber":5,
              "Payload":{"Speed":{"Value":240,"SourceTimestamp":"2025-06-15T15:06:40Z"},"Jammed":false}}]}
            expect: {device: filler/1, facts: {Speed: 240, Jammed: false}}
