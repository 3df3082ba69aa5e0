# Alert rules for Reckon. docs/runbook.md has a section for each.
groups:
  # Reckon's own checks, which know the shifts, silences and limits of its config.
  # Leave this group out if Reckon's webhooks already page the same people.
  - name: reckon-checks
    rules:
      - alert: ReckonCheck
        expr: max by (job, check, subject, severity) (reckon_firing_alerts) > 0
        annotations:
          summary: "Reckon's check {{ $labels.check }} is firing for {{ $labels.subject }}. Run `reckon alerts`."

  # What Reckon cannot say about itself.
  - name: reckon-watch
    rules:
      - alert: ReckonDown
        expr: up{job="reckon"} == 0 or absent(up{job="reckon"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A Reckon worker does not answer."

      - alert: ReckonDatabaseDown
        expr: reckon_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A Reckon worker cannot read PostgreSQL."

      # Raise the limit if schedules.freshness runs less often than every five minutes.
      - alert: ReckonChecksStopped
        expr: |
          time() - max by (job) (reckon_schedule_last_run_timestamp_seconds{schedule="freshness"}) > 300
          or max by (job) (reckon_database_up) == 1 unless on (job) reckon_schedule_last_run_timestamp_seconds{schedule="freshness"}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Reckon's checks are not running, so silence would go unnoticed."

      - alert: ReckonAlertsUndelivered
        expr: max by (job, receiver) (reckon_undelivered_notices) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Reckon cannot deliver its alerts to {{ $labels.receiver }}."
