apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "trifold.name" . }}
  labels: {{- include "trifold.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "trifold.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "trifold.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        # Some keys and all variables take effect only in a new process.
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ .Values.serviceAccount.name | default (include "trifold.name" .) }}
      imagePullSecrets: {{- toYaml .Values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "trifold.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: trifold
          image: "{{ required "Set image.repository." .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args: [serve, --config, /etc/trifold/trifold.yaml, --bind, 0.0.0.0, --port, "8470"]
          envFrom:
            - secretRef: {name: {{ include "trifold.secret" . | quote }}}
          {{- with .Values.env }}
          env:
            {{- range $name, $value := . }}
            - {name: {{ quote $name }}, value: {{ quote $value }}}
            {{- end }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8470}
          startupProbe:
            httpGet: {path: /health, port: http, scheme: {{ include "trifold.scheme" . }}}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health, port: http, scheme: {{ include "trifold.scheme" . }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /ready, port: http, scheme: {{ include "trifold.scheme" . }}}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # The service sends requests for a moment after the pod is told to stop.
            preStop:
              exec: {command: [sleep, "5"]}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/trifold, readOnly: true}
            - {name: home, mountPath: /var/lib/trifold}
            - {name: tmp, mountPath: /tmp}
            {{- with .Values.volumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - {name: config, configMap: {name: {{ include "trifold.name" . | quote }}}}
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        {{- with .Values.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
