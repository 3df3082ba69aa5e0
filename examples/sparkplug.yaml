# yaml-language-server: $schema=../reckon.schema.json
# Sparkplug B; see docs/producers/sparkplug.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["spBv1.0/#"]}
    routes:
      - preset: sparkplug
        examples:
          # The birth names alias 1 Level, a Float, and alias 2 Trim, an Int16.
          - topic: spBv1.0/dairy/NBIRTH/tank3
            payload_base64: CIC4g6H3MhILCgViZFNlcSAEWAESEAoFTGV2ZWwQASAJZc3MjkISDAoEVHJpbRACIAJQABgA
            expect: {device: dairy/tank3, facts: {Level: 71.4, Trim: 0}}
          # The data holds only alias 2, as an unsigned number.
          - topic: spBv1.0/dairy/NDATA/tank3
            payload_base64: COi/g6H3MhIIEAJQ9P///w8YAQ==
            expect: {facts: {Trim: -12}}
