{{- range $name, $worker := .Values.workers }}
{{- if not $worker.roles }}
{{- fail (printf "workers.%s has no roles; list any of intake, process and http" $name) }}
{{- end }}
{{- range $worker.roles }}
{{- if not (has . (list "intake" "process" "http")) }}
{{- fail (printf "workers.%s.roles has %q; the roles are intake, process and http" $name .) }}
{{- end }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ printf "%s-%s" $.Release.Name $name | quote }}
  labels: {{- include "reckon.labels" $ | nindent 4 }}
spec:
  replicas: {{ ternary $worker.replicas 1 (hasKey $worker "replicas") }}
  selector:
    matchLabels:
      {{- include "reckon.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ quote $name }}
  template:
    metadata:
      labels:
        {{- include "reckon.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ quote $name }}
        reckon/http: {{ has "http" $worker.roles | quote }}
      # The checksum restarts the workers when the config changes.
      annotations: {{ merge (dict "reckon/config" (sha256sum $.Values.config)) $.Values.podAnnotations | toJson }}
    spec:
      terminationGracePeriodSeconds: 60
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "reckon.labels" $ | nindent 14 }}
              app.kubernetes.io/component: {{ quote $name }}
      {{- include "reckon.pod" (dict "Values" $.Values "configMap" $.Release.Name) | nindent 6 }}
          # Every worker gets the role http, since that one answers the probes and serves the metrics.
          args: [worker, --no-migrate, --roles, {{ append $worker.roles "http" | uniq | join "," | quote }}]
          ports: [{name: http, containerPort: {{ $.Values.http.port }}}]
          resources: {{ default dict $worker.resources | toJson }}
          # A worker may wait 30 seconds for a killed one to be taken for dead, before it listens.
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $.Values.http.scheme }}}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $.Values.http.scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $.Values.http.scheme }}}
            timeoutSeconds: 5
{{- end }}
