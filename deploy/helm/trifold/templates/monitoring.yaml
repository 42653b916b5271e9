{{- if .Values.monitoring.prometheus }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "trifold.name" . }}
  labels:
    {{- include "trifold.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  # The rules and the dashboard look for a job named trifold.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "trifold.selector" . | nindent 6 }}
  endpoints:
    - port: http
      scheme: {{ include "trifold.scheme" . | lower }}
      authorization:
        credentials: {name: {{ include "trifold.secret" . | quote }}, key: TRIFOLD_READ_TOKEN}
      {{- with .Values.monitoring.tlsConfig }}
      tlsConfig: {{- toYaml . | nindent 8 }}
      {{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "trifold.name" . }}
  labels:
    {{- include "trifold.labels" . | nindent 4 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- .Files.Get "files/prometheus-alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "trifold.name" . }}-dashboard
  labels:
    {{- include "trifold.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  trifold.json: | {{- .Files.Get "files/grafana-dashboard.json" | nindent 4 }}
{{- end }}
