# For a scrape job named trifold.
groups:
  - name: trifold
    rules:
      - alert: TrifoldDown
        expr: up{job="trifold"} == 0 or absent(up{job="trifold"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Trifold does not answer, so its tables go stale.

      # The state absent is left out: a default target that its format refused from the start has no readers.
      - alert: TrifoldTargetFailing
        expr: trifold_target_state{state=~"failed|refused"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} is {{ $labels.state }} in {{ $labels.target }}. The status page has the remedy."

      - alert: TrifoldTargetWithdrawn
        expr: trifold_target_state{state="withdrawn"} == 1
        labels: {severity: critical}
        annotations:
          summary: "Readers of {{ $labels.table }} get an error in {{ $labels.target }}. The status page has the remedy."

      - alert: TrifoldTableFailing
        expr: >-
          trifold_table_state{state="failed"} == 1
          unless on (instance, table) trifold_target_state{state=~"failed|withdrawn"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The Delta log of {{ $labels.table }} cannot be read. The status page has the remedy."

      - alert: TrifoldLagging
        expr: trifold_lag_seconds > 900 and on (instance, table, target) trifold_target_state{state=~"behind|unpublished"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} is {{ $value | humanizeDuration }} behind in {{ $labels.target }}."

      # Half of the 7 days for which Delta keeps removed files by default.
      - alert: TrifoldVacuumRisk
        expr: >-
          trifold_lag_seconds > 3.5 * 86400
          and on (instance, table, target) trifold_target_version
          unless on (instance, table, target) trifold_target_state{state="withdrawn"}
        labels: {severity: critical}
        annotations:
          summary: "VACUUM may soon delete files that {{ $labels.table }} still names in {{ $labels.target }}."

      - alert: TrifoldTableVanished
        expr: trifold_tables_vanished > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A table is gone, and no longer synced or served. The status page names it.

      - alert: TrifoldCatalogFailing
        expr: trifold_catalog_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A catalog does not name the newest {{ $labels.target }} version of {{ $labels.table }}."

      - alert: TrifoldTablesUnreachable
        expr: trifold_search_problems > 0 or trifold_name_clashes > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A prefix cannot be searched or is empty, or two tables share a catalog name.

      - alert: TrifoldRegistryFailing
        expr: trifold_registry_failing == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A daemon cannot follow its registry, so it may disagree with its replicas.

      - alert: TrifoldKafkaDisconnected
        expr: trifold_kafka_connected == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Trifold hears no notifications, and has fallen back to polling.

      - alert: TrifoldSqsDisconnected
        expr: trifold_sqs_connected == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Trifold cannot read its queue, and has fallen back to polling.

      - alert: TrifoldMalformedMessages
        expr: increase(trifold_kafka_messages_total{outcome="malformed"}[15m]) > 0
        labels: {severity: info}
        annotations:
          summary: The topic has messages that Trifold cannot read. Its log has their offsets.

      - alert: TrifoldHeapNearlyFull
        expr: >-
          sum by (instance) (jvm_memory_used_bytes{job="trifold", area="heap"})
          / sum by (instance) (jvm_memory_max_bytes{job="trifold", area="heap"} > 0) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Trifold's heap is over 90% full. Raise -Xmx in JAVA_OPTS.
