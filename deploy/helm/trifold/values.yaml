image:
  # Required. Build it from deploy/Dockerfile.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullSecrets: []

replicas: 2

# The daemon's config file. The replicas agree through its registry, which is required.
config:
  registry: ""
  prefixes: []
  log_format: json

# Each key of the secret becomes a variable, which the config can use as ${NAME}. It needs
# TRIFOLD_TOKEN, and TRIFOLD_READ_TOKEN for Prometheus. Name your own secret, or give the values.
existingSecret: ""
secrets: {}

# Variables that are not secret, such as AWS_REGION or JAVA_OPTS.
env: {}

serviceAccount:
  # Set it to use an account that exists.
  name: ""
  # For example eks.amazonaws.com/role-arn.
  annotations: {}

service:
  type: ClusterIP
  port: 8470
  annotations: {}

resources:
  requests: {cpu: 500m, memory: 2Gi}
  limits: {memory: 2Gi}

monitoring:
  # A ServiceMonitor and the alert rules. They need the Prometheus Operator.
  prometheus: false
  # The labels by which your Prometheus selects them.
  labels: {}
  # How Prometheus checks the certificate, if the config has TLS.
  tlsConfig: {}
  # A ConfigMap that Grafana's sidecar loads.
  dashboard: false

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
# For TLS files, or a lake on a shared disk.
volumes: []
volumeMounts: []
