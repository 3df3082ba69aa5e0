# yaml-language-server: $schema=../reckon.schema.json
# Victron Venus OS; see docs/producers/victron.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["N/#"]}
    routes:
      - topic: "N/+/{service}/{instance}/{path...}"
        device: "{service}/{instance}"
        signal: "{path}"
        value: value
        nulls: skip
        examples:
          - {topic: N/a1b2/solarcharger/279/Yield/Power, payload: '{"value":840}', expect: {facts: {Yield/Power: 840}}}
          - {topic: N/a1b2/solarcharger/279/Yield/Power, payload: "", expect: {outcome: ignored}}
      - {topic: "N/+/+", ignore: Heartbeats are not readings.}
