# promtool test rules deploy/prometheus-alerts.test.yaml
rule_files: [prometheus-alerts.yaml]
tests:
  - name: A default Hudi target that never existed raises nothing
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="refused"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="iceberg",state="current"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="iceberg"}', values: '0x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="iceberg"}', values: '4x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="hudi",state="absent"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="hudi"}', values: '9000000x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples: []

  - name: Iceberg is refused on such a table
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="refused"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="iceberg",state="refused"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="iceberg"}', values: '600x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="iceberg"}', values: '4x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="hudi",state="absent"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="hudi"}', values: '9000000x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldTargetFailing", target="iceberg"}', value: 1}

  - name: Iceberg lags on such a table
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="refused"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="iceberg",state="behind"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="iceberg"}', values: '1000x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="iceberg"}', values: '4x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="hudi",state="absent"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="hudi"}', values: '9000000x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldLagging", target="iceberg"}', value: 1}

  - name: A target that was asked for and never synced is no risk to readers
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="refused"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="hudi",state="refused"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="hudi"}', values: '9000000x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldTargetFailing", target="hudi"}', value: 1}

  - name: A withdrawn target raises one alert
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="refused"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="hudi",state="withdrawn"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="hudi"}', values: '9000000x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="hudi"}', values: '4x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldTargetWithdrawn", target="hudi"}', value: 1}

  - name: A paused table alerts only before VACUUM
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="paused"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="iceberg",state="paused"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="iceberg"}', values: '400000x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="iceberg"}', values: '4x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="hudi",state="paused"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="hudi"}', values: '4000x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="hudi"}', values: '4x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldVacuumRisk", target="iceberg"}', value: 1}

  - name: The log cannot be read
    interval: 1m
    input_series:
      - {series: 'trifold_table_state{instance="a",table="t",state="failed"}', values: '1x60'}
      - {series: 'trifold_target_state{instance="a",table="t",target="iceberg",state="current"}', values: '1x60'}
      - {series: 'trifold_lag_seconds{instance="a",table="t",target="iceberg"}', values: '0x60'}
      - {series: 'trifold_target_version{instance="a",table="t",target="iceberg"}', values: '4x60'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldTableFailing"}', value: 1}

  - name: A table vanishes
    interval: 1m
    input_series:
      - {series: 'trifold_tables_vanished{instance="a"}', values: '0x10 1x50'}
    promql_expr_test:
      - expr: 'count by (alertname, target) (ALERTS{alertstate="firing", alertname!="TrifoldDown"})'
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TrifoldTableVanished"}', value: 1}
