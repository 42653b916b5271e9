apiVersion: v2
name: trifold
description: A replicated daemon that keeps a lake's tables readable as Iceberg, Hudi and Delta.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
