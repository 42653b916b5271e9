package dev.trifold.hudi.limits;

import dev.trifold.error.Advice;
import dev.trifold.error.Text;
import dev.trifold.model.Column;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.readers.ReaderFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Where the metadata is right, but Spark throws, needs an option, or shows another value. */
public final class ReaderWarnings {
  private ReaderWarnings() {}

  /** Trino cannot read any such table, which is no news about this one. */
  public static List<Advice> of(TableState state) {
    List<Advice> warnings = new ArrayList<>();
    List<String> padding = new ArrayList<>();
    for (Finding finding : findingsOf(state)) {
      if (!finding.columns().isEmpty()) {
        warnings.add(finding.sentence(Reader.DEFAULT));
      }
    }
    add(
        padding,
        Column.allOf(state.schema()).stream()
            .filter(column -> column.field().padded())
            .map(Column::name)
            .toList(),
        "Hudi's readers give CHAR values as stored, not padded with spaces. Use rpad to pad them.");
    warnings.addAll(Advice.each(padding));
    return warnings;
  }

  public static List<Finding> findingsOf(TableState state) {
    return Finding.of(
        ReaderFault.Through.HUDI,
        state,
        state.position().nullPartition() ? Set.of(Hazard.Kind.NULL_PARTITION) : Set.of());
  }

  /** Adds a warning that names these columns, if there are any. */
  public static void add(List<String> warnings, List<String> columns, String warning) {
    if (!columns.isEmpty()) {
      warnings.add(Text.naming("Column", columns) + ": " + warning);
    }
  }
}
