# yaml-language-server: $schema=../reckon.schema.json
# InfluxDB line protocol; see docs/producers/influx.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["lines/#"]}
    routes:
      - topic: "lines/#"
        format: influx
        examples:
          - topic: lines/north
            payload: 'tank,site=north,no=3 level=71.4,batches=12i 1750000000000000000'
            expect: {device: "tank,no=3,site=north", facts: {level: 71.4, batches: 12}}
