# promtool test rules deploy/prometheus-rules-test.yml
rule_files: [prometheus-rules.yml]
evaluation_interval: 1m

tests:
  - name: a healthy worker
    interval: 1m
    input_series:
      - {series: 'up{job="reckon", instance="a"}', values: 1x20}
      - {series: 'reckon_database_up{job="reckon", instance="a"}', values: 1x20}
      - {series: 'reckon_schedule_last_run_timestamp_seconds{job="reckon", instance="a", schedule="freshness"}', values: 0+60x20}
      - {series: 'reckon_undelivered_notices{job="reckon", instance="a", receiver="email 1"}', values: 0x17 1x2}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 20m, exp_samples: []}

  - name: a check that two workers report is one alert
    interval: 1m
    input_series:
      - {series: 'reckon_firing_alerts{job="reckon", instance="a", check="freshness", subject="plant", severity="critical"}', values: 1x2}
      - {series: 'reckon_firing_alerts{job="reckon", instance="b", check="freshness", subject="plant", severity="critical"}', values: 1x2}
    alert_rule_test:
      - eval_time: 1m
        alertname: ReckonCheck
        exp_alerts:
          - exp_labels: {job: reckon, check: freshness, subject: plant, severity: critical}
            exp_annotations: {summary: "Reckon's check freshness is firing for plant. Run `reckon alerts`."}

  - name: a worker or its database goes away
    interval: 1m
    input_series:
      - {series: 'up{job="reckon", instance="a"}', values: 1 0x5}
      - {series: 'reckon_database_up{job="reckon", instance="b"}', values: 1 0x5}
    alert_rule_test:
      - {eval_time: 2m, alertname: ReckonDown, exp_alerts: []}
      - eval_time: 3m
        alertname: ReckonDown
        exp_alerts:
          - exp_labels: {job: reckon, instance: a, severity: critical}
            exp_annotations: {summary: A Reckon worker does not answer.}
      - eval_time: 3m
        alertname: ReckonDatabaseDown
        exp_alerts:
          - exp_labels: {job: reckon, instance: b, severity: critical}
            exp_annotations: {summary: A Reckon worker cannot read PostgreSQL.}

  - name: the checks stop, or never ran
    interval: 1m
    input_series:
      - {series: 'reckon_schedule_last_run_timestamp_seconds{job="stopped", schedule="freshness"}', values: 0x12}
      - {series: 'reckon_database_up{job="never"}', values: 1x12}
    alert_rule_test:
      - {eval_time: 4m, alertname: ReckonChecksStopped, exp_alerts: []}
      - eval_time: 11m
        alertname: ReckonChecksStopped
        exp_alerts:
          - exp_labels: {job: stopped, severity: critical}
            exp_annotations: {summary: "Reckon's checks are not running, so silence would go unnoticed."}
          - exp_labels: {job: never, severity: critical}
            exp_annotations: {summary: "Reckon's checks are not running, so silence would go unnoticed."}

  - name: a receiver is away
    interval: 1m
    input_series:
      - {series: 'reckon_undelivered_notices{job="reckon", receiver="email 1"}', values: 2x6}
    alert_rule_test:
      - eval_time: 5m
        alertname: ReckonAlertsUndelivered
        exp_alerts:
          - exp_labels: {job: reckon, receiver: email 1, severity: warning}
            exp_annotations: {summary: Reckon cannot deliver its alerts to email 1.}
