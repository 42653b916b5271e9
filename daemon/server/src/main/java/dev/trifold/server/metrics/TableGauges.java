package dev.trifold.server.metrics;

import dev.trifold.server.schedule.SyncState;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.TableView;
import dev.trifold.server.schedule.TargetView;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;

/**
 * The series of each table, made afresh for each scrape. So a dropped table leaves nothing behind,
 * and in a group only the daemon that polls a table reports on it. They are written straight as
 * text, because the Prometheus client checks, copies and sorts each of a lake's 50,000 series.
 */
final class TableGauges {
  private final Family tables = new Family("trifold_tables", "Tables, by state.");
  private final Family states =
      new Family("trifold_table_state", "1 for the state that a table is in.");
  private final Family targetStates =
      new Family("trifold_target_state", "1 for the state that a target is in.");
  private final Family held =
      new Family("trifold_target_version", "The source version that a target holds, if any.");
  private final Family versions =
      new Family("trifold_lag_versions", "Source versions that a target lacks.");
  private final Family seconds =
      new Family("trifold_lag_seconds", "The age of the oldest commit that a target lacks.");
  private final Family catalogs =
      new Family("trifold_catalog_failing", "1 while publishing a target fails.");

  /** The lines of one metric, which the format wants together. */
  private static final class Family {
    private final String name;
    private final String help;
    private final StringBuilder lines = new StringBuilder();

    Family(String name, String help) {
      this.name = name;
      this.help = help;
    }

    void add(String labels, double value) {
      lines.append(name).append('{').append(labels).append("} ").append(value).append('\n');
    }

    String text() {
      return lines.isEmpty()
          ? ""
          : "# HELP " + name + " " + help + "\n# TYPE " + name + " gauge\n" + lines;
    }
  }

  private TableGauges() {}

  /** In Prometheus's text format. */
  static String of(Collection<TableRunner> runners) {
    var gauges = new TableGauges();
    Map<SyncState, Integer> counts = new EnumMap<>(SyncState.class);
    for (TableRunner runner : runners) {
      TableView view = runner.view();
      counts.merge(view.state(), 1, Integer::sum);
      if (view.state() != SyncState.STANDBY) {
        gauges.add(view, !runner.job().publishers().isEmpty());
      }
    }
    for (SyncState state : SyncState.values()) {
      gauges.tables.add(label("state", state.label()), counts.getOrDefault(state, 0));
    }
    return gauges.text();
  }

  private void add(TableView view, boolean published) {
    String table = label("table", view.spec().location().display());
    states.add(label("state", view.state().label()) + "," + table, 1);
    for (TargetView target : view.targets()) {
      String labels = table + "," + label("target", target.target());
      targetStates.add(label("state", stateOf(view, target)) + "," + labels, 1);
      target.version().ifPresent(version -> held.add(labels, (double) version));
      versions.add(labels, (double) target.lagVersions());
      seconds.add(labels, target.lag().toMillis() / 1000.0);
      if (published) {
        catalogs.add(labels, target.catalogError().isPresent() ? 1 : 0);
      }
    }
  }

  /** Two more than a table has, since an alert must tell them from a refusal. */
  private static String stateOf(TableView table, TargetView target) {
    if (target.withdrawn()) {
      return "withdrawn";
    }
    return table.neverHad(target) ? "absent" : target.state().label();
  }

  private String text() {
    return String.join(
        "",
        tables.text(),
        states.text(),
        targetStates.text(),
        held.text(),
        versions.text(),
        seconds.text(),
        catalogs.text());
  }

  /** With the three escapes that the format has. */
  private static String label(String name, String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return name + "=\"" + escaped + "\"";
  }
}
