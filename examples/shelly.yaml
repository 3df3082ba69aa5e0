# yaml-language-server: $schema=../reckon.schema.json
# Shelly; see docs/producers/shelly.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["+/events/rpc", "shellies/+/relay/#"]}
    routes:
      - preset: shelly
        examples:
          - topic: stirrer/events/rpc
            payload: '{"src":"shellypro1pm-77","method":"NotifyStatus","params":{"ts":1750000000.5,"switch:0":{"id":0,"apower":310}}}'
            expect: {device: shellypro1pm-77, facts: {"switch:0.apower": 310}}
      - {topic: "shellies/{device...}/command", ignore: Commands are not readings.}
      - name: gen1
        topic: "shellies/{device}/{signal...}"
        device: "{device}"
        signal: "{signal}"
        signals:
          relay/0: {type: boolean}
          relay/0/energy: {unit: J, scale: 60} # from watt-minutes
        examples:
          - {topic: shellies/plug-9/relay/0/energy, payload: "2", expect: {facts: {relay/0/energy: 120}}}
