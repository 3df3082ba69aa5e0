# yaml-language-server: $schema=../reckon.schema.json
# The Things Stack; see docs/producers/ttn.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["v3/+/devices/+/up"]}
    routes:
      - preset: ttn
        examples:
          - topic: v3/dairy@ttn/devices/silo2/up
            payload: >-
              {"end_device_ids":{"device_id":"silo2"},"received_at":"2025-06-15T15:06:40Z",
              "uplink_message":{"f_cnt":18,"decoded_payload":{"fill":62}}}
            expect: {device: silo2, facts: {fill: 62}}
