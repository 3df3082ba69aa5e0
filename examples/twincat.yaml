# yaml-language-server: $schema=../reckon.schema.json
# Beckhoff TwinCAT IoT Communicator; see docs/producers/twincat.md.
streams:
  plant:
    mqtt: {url: "tcp://localhost:1883", topics: ["dairy/+/TcIotCommunicator/Json/Tx/Data"]}
    routes:
      - topic: "dairy/{device}/TcIotCommunicator/Json/Tx/Data"
        device: "{device}"
        value: Values
        time: Timestamp
        timezone: Europe/Oslo
        examples:
          - topic: dairy/filler/TcIotCommunicator/Json/Tx/Data
            payload: '{"Timestamp":"2025-06-15T17:06:40.000","Values":{"nSpeed":240},"MetaData":{"nSpeed":{"iot.Unit":"1/min"}}}'
            expect: {device: filler, time: "2025-06-15T15:06:40Z", facts: {nSpeed: 240}}
