{{- define "trifold.name" -}}
{{ contains "trifold" .Release.Name | ternary .Release.Name (printf "%s-trifold" .Release.Name) | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "trifold.selector" -}}
app.kubernetes.io/name: trifold
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "trifold.labels" -}}
{{ include "trifold.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "trifold.secret" -}}
{{ .Values.existingSecret | default (include "trifold.name" .) }}
{{- end }}

{{- define "trifold.scheme" -}}
{{ empty (dig "http" "tls_cert" "" .Values.config) | ternary "HTTP" "HTTPS" }}
{{- end }}
