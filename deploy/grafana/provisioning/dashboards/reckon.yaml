apiVersion: 1
providers:
  - name: Reckon
    type: file
    options: {path: /etc/grafana/dashboards}
