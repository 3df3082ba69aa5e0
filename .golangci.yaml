version: "2"

run:
  build-tags: [extended, community, upgrade]

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, lll, revive, unconvert]
  settings:
    lll:
      line-length: 120
    # The layers of docs/internals.md.
    depguard:
      rules:
        model:
          files:
            - "**/internal/model/**"
            - "!$test"
            - "!**/*test/**"
          list-mode: lax
          allow:
            - reckon/internal/model
          deny:
            - {pkg: reckon/, desc: model imports nothing else of Reckon}
        text:
          files:
            - "**/internal/text/**"
            - "!$test"
            - "!**/*test/**"
          list-mode: lax
          allow:
            - reckon/internal/model
            - reckon/internal/text
          deny:
            - {pkg: reckon/, desc: text knows only model}
        decode:
          files:
            - "**/internal/decode/**"
            - "**/internal/messageline/**"
            - "!$test"
            - "!**/*test/**"
          list-mode: lax
          allow:
            - reckon/internal/model
            - reckon/internal/text
            - reckon/internal/decode
            - reckon/internal/messageline
          deny:
            - {pkg: reckon/, desc: decoding is a pure function}
            - {pkg: github.com/jackc/pgx, desc: decoding is a pure function}
            - {pkg: go.temporal.io, desc: decoding is a pure function}
        store:
          files:
            - "**/internal/store/**"
            - "!$test"
            - "!**/*test/**"
          list-mode: lax
          allow:
            - reckon/internal/model
            - reckon/internal/store
            - reckon/internal/text/neterr
            - reckon/internal/wait
            - reckon/schema
          deny:
            - {pkg: reckon/, desc: store knows only model}
            - {pkg: go.temporal.io, desc: store knows only model}
        intake:
          files:
            - "**/internal/mqtt/intake/**"
            - "**/internal/mqtt/broker/**"
            - "!$test"
            - "!**/*test/**"
          list-mode: lax
          allow:
            - reckon/internal/decode/topic
          deny:
            - {pkg: reckon/internal/decode, desc: intake needs neither the routes nor Temporal}
            - {pkg: reckon/internal/pipeline, desc: intake needs neither the routes nor Temporal}
            - {pkg: reckon/internal/flow, desc: intake needs neither the routes nor Temporal}
            - {pkg: go.temporal.io, desc: intake needs neither the routes nor Temporal}
        pipeline:
          files:
            - "**/internal/pipeline/**"
            - "!$test"
            - "!**/*test/**"
          list-mode: lax
          allow:
            - reckon/internal/model
            - reckon/internal/decode
            - reckon/internal/store
            - reckon/internal/config
          deny:
            - {pkg: reckon/, desc: pipeline joins decode to store}
            - {pkg: go.temporal.io, desc: pipeline joins decode to store}
        front-ends:
          files:
            - "$all"
            - "!$test"
            - "!**/main.go"
            - "!**/worker/**"
            - "!**/internal/cli/**"
            - "!**/internal/web/**"
            - "!**/internal/test/**"
          deny:
            - {pkg: reckon/internal/cli, desc: nothing builds on a front end}
            - {pkg: reckon/internal/web, desc: nothing builds on a front end}
        sql:
          files:
            - "$all"
            - "!$test"
            - "!**/internal/store/**"
            - "!**/internal/dev/**"
            - "!**/internal/test/**"
          deny:
            - {pkg: github.com/jackc/pgx, desc: SQL lives in internal/store and schema}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(store\.DB|pg\.(DB|Tx|Querier)|pgx\.Tx)\.(Exec|Query|QueryRow|SendBatch)$
          msg: SQL lives in internal/store and schema
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path: '^internal/(store|dev|test)/|_test\.go$'}
      # A struct tag cannot be broken over lines.
      - {linters: [lll], source: '`.*doc:"'}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
