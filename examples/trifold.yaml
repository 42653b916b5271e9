# yaml-language-server: $schema=trifold.schema.json
##
## Check it:  trifold check-config examples/trifold.yaml
## Run it:    trifold serve --config examples/trifold.yaml
##
## Lines that start with one # are settings to uncomment. ${NAME} and ${NAME:-default} in a value
## come from the environment. Relative paths start at this file's folder. A running daemon
## reloads the file when it changes.

version: 1

## Every table starts from these. A template, a prefix and a table override them key by key.
defaults:
  to: [iceberg, hudi]
  poll: 5s
  ## Readers of a target that cannot follow its table get an error once it lags more.
  max_lag: 1h
  ## Give Iceberg corrected copies of the files that Spark or Trino would misread.
  # rewrite: needed
  ## Serve more readers than those two.
  # readers: [spark, trino, pyiceberg]
  # s3:
  #   region: ${AWS_REGION:-eu-west-1}
  #   role_arn: arn:aws:iam::123456789012:role/trifold
  #   vending_role_arn: arn:aws:iam::123456789012:role/lake-reader

templates:
  realtime:
    poll: 500ms
  nightly:
    schedule: "30 2 * * *"
    timezone: Europe/Paris
    keep_snapshots: 30

## Folders that are searched for Delta tables, again every discover_every.
prefixes:
  - path: .
    exclude: ["*_tmp", "scratch/**"]
  # - path: s3://lake/finance
  #   template: nightly
  #   include: ["ledger/*"]
  #   to: iceberg
  #   ## {1}, {2} and so on are the folders below the prefix.
  #   namespace: "finance_{1}"
  #   name: "{parent}_{table}"
  #   glue:
  #     database: finance
  #     iceberg_name: "{parent}_{table}"

## Every Delta table in these Glue databases.
# glue_databases:
#   - database: sales

## Tables that differ from their prefix, or lie under none.
tables:
  - path: bike_trips
    template: realtime
    ## Its name in the daemon's Iceberg catalog: city.trips
    namespace: city
    name: trips

http:
  ## Any other address needs TRIFOLD_TOKEN or token_file.
  bind: 127.0.0.1
  port: 8470
  # token_file: /run/secrets/trifold-token
  # tls_cert: /etc/trifold/cert.pem
  # tls_key: /etc/trifold/key.pem
  # read_tokens:
  #   analysts: {token: "${ANALYSTS_TOKEN}", namespaces: [city]}

## Sync as soon as a message names a table. Polling stays on as the backstop.
# kafka:
#   bootstrap_servers: [kafka-1:9093, kafka-2:9093]
#   topics: [delta-commits]
#   group: trifold
#   properties:
#     security.protocol: SASL_SSL
#     sasl.mechanism: SCRAM-SHA-512
#     sasl.jaas.config: >-
#       org.apache.kafka.common.security.scram.ScramLoginModule required
#       username="trifold" password="${KAFKA_PASSWORD}";

## Or hear of commits through the bucket's events.
# sqs:
#   queue: https://sqs.eu-west-1.amazonaws.com/123456789012/trifold

workers: 12
discover_every: 30s
log_format: text
# registry: /var/lib/trifold/registry.json
