apiVersion: v1
kind: Service
metadata:
  name: {{ include "trifold.name" . }}
  labels: {{- include "trifold.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "trifold.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "trifold.name" . }}
  labels: {{- include "trifold.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "trifold.selector" . | nindent 6 }}
