# Trifold beside the program that writes a Delta table. Needs Kubernetes 1.29 or later, and:
#   kubectl create secret generic trifold --from-literal=token="$(openssl rand -hex 32)" \
#     --from-literal=read-token="$(openssl rand -hex 32)"
apiVersion: v1
kind: ConfigMap
metadata:
  name: trifold
data:
  trifold.yaml: |
    tables:
      - path: s3://lake/sales/orders
        poll: 1s
    http:
      bind: 0.0.0.0
      token_file: /run/secrets/trifold/token
      read_tokens:
        engines:
          token_file: /run/secrets/trifold/read-token
    log_format: json
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders-writer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: orders-writer
  template:
    metadata:
      labels:
        app: orders-writer
    spec:
      # Both containers get their AWS credentials from this account.
      serviceAccountName: orders-writer
      containers:
        - name: writer
          image: example.com/orders-writer:1
      # A sidecar starts before the writer, and stops after it.
      initContainers:
        - name: trifold
          image: example.com/trifold:0.1.0
          restartPolicy: Always
          args: [serve, --config, /etc/trifold/trifold.yaml]
          ports:
            - name: trifold
              containerPort: 8470
          # No readiness probe: a pod is ready only when all its containers are, and an outage of the
          # store must not take the writer out of its service or stop its rollout.
          livenessProbe:
            httpGet: {path: /health, port: trifold}
            initialDelaySeconds: 20
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/trifold, readOnly: true}
            - {name: token, mountPath: /run/secrets/trifold, readOnly: true}
            - {name: state, mountPath: /var/lib/trifold}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: trifold}}
        - {name: token, secret: {secretName: trifold}}
        - {name: state, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: trifold
spec:
  selector:
    app: orders-writer
  ports:
    - {name: http, port: 8470, targetPort: 8470}
