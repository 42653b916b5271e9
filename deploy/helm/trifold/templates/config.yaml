{{- $_ := required "Set config.registry to a place that all replicas reach, such as s3://lake/_trifold/registry.json." .Values.config.registry }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "trifold.name" . }}
  labels: {{- include "trifold.labels" . | nindent 4 }}
data:
  trifold.yaml: | {{- toYaml .Values.config | nindent 4 }}
{{- if not .Values.existingSecret }}
{{- $_ := required "Set existingSecret, or secrets.TRIFOLD_TOKEN." .Values.secrets.TRIFOLD_TOKEN }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "trifold.name" . }}
  labels: {{- include "trifold.labels" . | nindent 4 }}
data:
  {{- range $name, $value := .Values.secrets }}
  {{ $name }}: {{ toString $value | b64enc | quote }}
  {{- end }}
{{- end }}
{{- if not .Values.serviceAccount.name }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "trifold.name" . }}
  labels: {{- include "trifold.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
{{- end }}
