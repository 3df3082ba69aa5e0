# yaml-language-server: $schema=../reckon.schema.json
# Tasmota; see docs/producers/tasmota.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["tele/#"]}
    routes:
      - preset: tasmota
        timezone: Europe/Oslo
        signals: {DS18B20.Id: {type: text}}
        examples:
          - topic: tele/coldroom/SENSOR
            payload: '{"Time":"2025-06-15T17:06:40","DS18B20":{"Id":"0000004711","Temperature":3.8},"TempUnit":"C"}'
            expect: {device: coldroom, time: "2025-06-15T15:06:40Z", facts: {DS18B20.Temperature: 3.8}}
          - {topic: tele/coldroom/LWT, payload: Offline, expect: {outcome: ignored}}
