# yaml-language-server: $schema=../reckon.schema.json
# Telegraf; see docs/producers/telegraf.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["telegraf/#"]}
    routes:
      - preset: telegraf
        topic: "telegraf/#"
        examples:
          - topic: telegraf/gateway/tank
            payload: '{"name":"tank","tags":{"site":"north","no":"3"},"fields":{"level":71.4},"timestamp":1750000000}'
            expect: {device: "tank,no=3,site=north", facts: {level: 71.4}}
