openapi: 3.0.3
info:
  title: Reckon
  version: "1"
  description: >-
    Each stream is a log. Its messages have a gapless seq, from 0, and a stream time in Unix
    milliseconds that never falls. Times and sequence numbers are 64-bit integers.
servers:
  - url: /
security:
  - {}
  - token: []
paths:
  /v1/streams/{stream}/records:
    parameters:
      - $ref: "#/components/parameters/stream"
    post:
      operationId: append
      summary: Append records, all or none
      description: The answer comes after the commit. The body may be sent with Content-Encoding gzip.
      parameters:
        - name: Idempotency-Key
          in: header
          description: For 24 hours, the same records under the same key get the first answer. It is checked before match_seq_num.
          schema: {type: string, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Append"}
            example:
              records:
                - {topic: plant/a/oven, payload: '{"temp":181.5}', timestamp: 1772445600000}
      responses:
        "200":
          description: The records are committed.
          headers:
            Idempotent-Replayed:
              description: Present if this is the answer to an earlier request, and nothing was added.
              schema: {type: boolean}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Acknowledgement"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "404": {$ref: "#/components/responses/UnknownStream"}
        "408":
          description: The body did not arrive within two minutes.
          content: &error
            application/json:
              schema: {$ref: "#/components/schemas/Error"}
        "412":
          description: match_seq_num is not the tail's seq_num. The answer has the tail.
          content: *error
        "413":
          description: There are more than 10,000 records or 16 MiB.
          content: *error
        "415":
          description: The Content-Encoding is not gzip.
          content: *error
        "422":
          description: There are no records, the stream refuses a time, or the key was used for other records.
          content: *error
        "503": {$ref: "#/components/responses/Unavailable"}
    get:
      operationId: read
      summary: Read records in order
      description: Give at most one of seq_num, timestamp and tail_offset. With none, the read starts at the tail.
      parameters:
        - name: seq_num
          in: query
          description: Start at this seq.
          schema: {$ref: "#/components/schemas/Natural"}
        - name: timestamp
          in: query
          description: Start at the first record whose stream time is this or later.
          schema: {$ref: "#/components/schemas/Natural"}
        - name: tail_offset
          in: query
          description: Start this many records before the tail.
          schema: {$ref: "#/components/schemas/Natural"}
        - name: until
          in: query
          description: Stop before this stream time.
          schema: {$ref: "#/components/schemas/Natural"}
        - name: count
          in: query
          description: The most records. No read gives more than 10,000.
          schema: {$ref: "#/components/schemas/Natural"}
        - name: bytes
          in: query
          description: The most bytes of topics and payloads, up to 16 MiB. The first record is given whatever its size.
          schema: {$ref: "#/components/schemas/Natural"}
        - name: wait
          in: query
          description: At the tail, how many seconds to wait for a new record.
          schema: {type: number, minimum: 0, maximum: 60, default: 0}
        - name: clamp
          in: query
          description: Start at the tail if the start is past it.
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: The records, of which there are none at the tail.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Page"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "404": {$ref: "#/components/responses/UnknownStream"}
        "416":
          description: The start is past the tail. The answer has the tail.
          content: *error
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/streams/{stream}/records/tail:
    parameters:
      - $ref: "#/components/parameters/stream"
    get:
      operationId: tail
      summary: Get the next seq and the latest stream time
      responses:
        "200":
          description: The tail.
          content:
            application/json:
              schema:
                type: object
                required: [tail]
                additionalProperties: false
                properties:
                  tail: {$ref: "#/components/schemas/Position"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "404": {$ref: "#/components/responses/UnknownStream"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/streams/{stream}/readings:
    parameters:
      - $ref: "#/components/parameters/stream"
    get:
      operationId: readings
      summary: Read readings in order of fact time
      description: With step, each row sums up one signal over one step, as the SQL function resample does.
      parameters:
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/signal"
        - name: from
          in: query
          allowEmptyValue: true
          description: The start, which is included. A step needs it.
          schema: {$ref: "#/components/schemas/Time"}
        - name: to
          in: query
          allowEmptyValue: true
          description: The end, which is excluded. With a step, the default is now.
          schema: {$ref: "#/components/schemas/Time"}
        - name: step
          in: query
          allowEmptyValue: true
          description: The length of a step. Where facts were dropped, steps must be whole UTC hours.
          schema: {type: string, example: 15m}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of readings, or of steps.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Readings"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "404": {$ref: "#/components/responses/UnknownName"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/streams/{stream}/latest:
    parameters:
      - $ref: "#/components/parameters/stream"
    get:
      operationId: latest
      summary: Get each signal's last reading
      description: The rows come in order of device and signal.
      parameters:
        - $ref: "#/components/parameters/device"
        - $ref: "#/components/parameters/signal"
        - name: at
          in: query
          allowEmptyValue: true
          description: Take the last reading at or before this time.
          schema: {$ref: "#/components/schemas/Time"}
        - $ref: "#/components/parameters/pageSize"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of readings.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Readings"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Throttled"}
        "404": {$ref: "#/components/responses/UnknownName"}
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: A token from `reckon token create`, or http.token. Needed as soon as either exists, or http.oidc is set.
  parameters:
    stream:
      name: stream
      in: path
      required: true
      schema: {type: string}
    device:
      name: device
      in: query
      allowEmptyValue: true
      description: Only these devices.
      schema: {type: array, items: {type: string}}
    signal:
      name: signal
      in: query
      allowEmptyValue: true
      description: Only the signals with these names.
      schema: {type: array, items: {type: string}}
    pageSize:
      name: count
      in: query
      description: The size of a page, up to 10,000. Readings that share a signal, a time and a message are never parted.
      schema: {type: integer, minimum: 1, default: 10000}
    cursor:
      name: cursor
      in: query
      description: Where the page starts. The link in next has it.
      schema: {type: string}
  responses:
    BadRequest:
      description: The request is malformed.
      content: *error
    Unauthorized:
      description: The token is missing or wrong.
      content: *error
    Forbidden:
      description: >-
        The token's role or stream does not allow this, another site's page sent the request, or there is no token
        and the host is not localhost.
      content: *error
    Throttled:
      description: The token is wrong, and too many such came from this address.
      content: *error
    UnknownStream:
      description: There is no such stream.
      content: *error
    UnknownName:
      description: There is no such stream, device or signal.
      content: *error
    Unavailable:
      description: >-
        PostgreSQL did not answer, the server is busy, or a cold file cannot be read. Try again, and an append with the
        same Idempotency-Key.
      content: *error
  schemas:
    Natural: {type: integer, format: int64, minimum: 0}
    Position:
      type: object
      required: [seq_num, timestamp]
      additionalProperties: false
      properties:
        seq_num: {$ref: "#/components/schemas/Natural"}
        timestamp: {$ref: "#/components/schemas/Natural"}
    Record:
      type: object
      description: A message line. It has one of payload and payload_base64.
      required: [topic]
      additionalProperties: false
      properties:
        topic: {type: string}
        topic_base64: {type: string, format: byte, description: The bytes of a topic that was not valid text.}
        payload: {type: string}
        payload_base64: {type: string, format: byte, description: A payload that is not UTF-8.}
        cut_from: {type: integer, format: int64, description: The length of a payload that was cut. An append ignores it.}
        cut_sha256: {type: string, description: The digest of a payload that was cut. An append ignores it.}
        timestamp: {type: integer, format: int64, minimum: 0, description: The sender's time in Unix milliseconds.}
        arrived_at: {type: string, format: date-time, description: An append ignores it.}
        retain: {type: boolean, description: The broker replayed the message on subscribing.}
        qos: {type: integer, minimum: 0, maximum: 2}
        properties:
          type: object
          description: MQTT 5's properties.
          additionalProperties: false
          properties:
            user:
              type: array
              description: Pairs of a name and a value.
              maxItems: 10000
              items: {type: array, minItems: 2, maxItems: 2, items: {type: string}}
            content_type: {type: string}
            response_topic: {type: string}
            correlation_data_base64: {type: string, format: byte}
            payload_format_indicator: {type: integer, minimum: 0, maximum: 255}
            message_expiry_interval: {type: integer, format: int64, minimum: 0, description: Seconds.}
            raw_base64: {type: string, format: byte, description: The bytes of properties that were malformed.}
            unread: {type: string, description: What an outside writer gave in place of properties.}
        source_text: {type: string, description: An imported row as its file had it.}
        seq: {type: integer, format: int64, minimum: 0, description: An append ignores it.}
        stream_ts: {type: integer, format: int64, minimum: 0, description: The stream time. An append ignores it.}
    Append:
      type: object
      required: [records]
      additionalProperties: false
      properties:
        records:
          type: array
          minItems: 1
          maxItems: 10000
          items: {$ref: "#/components/schemas/Record"}
        match_seq_num: {type: integer, format: int64, minimum: 0, nullable: true, description: Append only if the first record gets this seq.}
    Acknowledgement:
      type: object
      description: start is the first record. end and tail are one past the last, with the last one's time.
      required: [start, end, tail, adjusted]
      additionalProperties: false
      properties:
        start: {$ref: "#/components/schemas/Position"}
        end: {$ref: "#/components/schemas/Position"}
        tail: {$ref: "#/components/schemas/Position"}
        adjusted: {type: integer, minimum: 0, description: How many records got a stream time other than their timestamp.}
    Page:
      type: object
      required: [records, next_seq_num, tail]
      additionalProperties: false
      properties:
        records:
          type: array
          maxItems: 10000
          items: {$ref: "#/components/schemas/Record"}
        next_seq_num: {type: integer, format: int64, minimum: 0, description: The seq_num of the following read.}
        tail: {$ref: "#/components/schemas/Position"}
        expired:
          type: object
          description: Present if the read was asked to start before the oldest record that is kept.
          required: [before_seq_num, notice]
          additionalProperties: false
          properties:
            before_seq_num: {$ref: "#/components/schemas/Natural"}
            notice: {type: string}
    Time:
      type: string
      description: RFC 3339, a date or local time in the config's timezone, an age such as 90m, or Unix milliseconds.
      example: "2026-03-02T10:00:00Z"
    Number: {type: number, format: double, nullable: true}
    Reading:
      type: object
      description: A row of the SQL view readings.
      required: [time, stream, device, signal, value, value_text, quality, time_source, seq, unit]
      additionalProperties: false
      properties:
        time: {type: string, format: date-time}
        stream: {type: string}
        device: {type: string}
        signal: {type: string}
        value: {$ref: "#/components/schemas/Number"}
        value_text: {type: string, nullable: true}
        quality: {type: string, nullable: true}
        time_source: {type: string, nullable: true}
        seq: {type: integer, format: int64, nullable: true}
        unit: {type: string, nullable: true}
    Step:
      type: object
      description: A row of the SQL function resample. Its time is the start of the step.
      required: [time, stream, device, signal, count, min, max, avg, first, last, time_avg, increase, unit]
      additionalProperties: false
      properties:
        time: {type: string, format: date-time}
        stream: {type: string}
        device: {type: string}
        signal: {type: string}
        count: {$ref: "#/components/schemas/Natural"}
        min: {$ref: "#/components/schemas/Number"}
        max: {$ref: "#/components/schemas/Number"}
        avg: {$ref: "#/components/schemas/Number"}
        first: {$ref: "#/components/schemas/Number"}
        last: {$ref: "#/components/schemas/Number"}
        time_avg: {$ref: "#/components/schemas/Number"}
        increase: {$ref: "#/components/schemas/Number"}
        unit: {type: string, nullable: true}
    Readings:
      type: object
      required: [readings, next]
      additionalProperties: false
      properties:
        readings:
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/Reading"
              - $ref: "#/components/schemas/Step"
        next: {type: string, nullable: true, description: "The path and query of the following page, or null after the last."}
        dropped:
          type: object
          description: Present if retention has dropped facts of the range, or the reading of a signal at `at`.
          required: [before, notice]
          additionalProperties: false
          properties:
            before: {type: string, format: date-time}
            notice: {type: string}
    Error:
      type: object
      required: [error, code]
      additionalProperties: false
      properties:
        error: {type: string, description: A sentence with the cause and the fix.}
        code:
          type: string
          enum: [bad_request, unauthorized, forbidden, too_many_wrong_tokens, cross_origin, unknown_host,
            unknown_stream, unknown_signal, not_found, method_not_allowed,
            timeout, seq_num_mismatch, too_large, unsupported_encoding, no_records, time_refused, key_reused, past_tail, busy, unavailable,
            cold_storage]
        tail: {$ref: "#/components/schemas/Position"}
