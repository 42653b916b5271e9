package dev.trifold.readers;

import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.error.Text;
import dev.trifold.model.Column;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A reader's fault that one version of one target meets.
 *
 * @param columns those that it may concern; none if it is about the whole table
 * @param assumed it could not be ruled out, since some footer was not opened
 */
public record Finding(ReaderFault fault, List<String> columns, boolean assumed) {
  /** Takes the hazards of the live files. */
  public static List<Finding> of(
      ReaderFault.Through through, TableState state, Set<Hazard.Kind> hazards) {
    List<Column> all = Column.allOf(state.schema());
    Set<Hazard.Kind> possible =
        hazards.contains(Hazard.Kind.UNREAD_FOOTER) ? likelyUnderUnreadFooters(all) : Set.of();
    List<Finding> findings = new ArrayList<>();
    for (ReaderFault fault : ReaderFault.values()) {
      boolean seen = fault.hazard().map(hazards::contains).orElse(true);
      if (fault.through() == through && (seen || possible.contains(fault.hazard().orElseThrow()))) {
        List<String> columns = fault.columns().in(state, all);
        if (!columns.isEmpty() || fault.columns() == ColumnKind.NONE) {
          findings.add(new Finding(fault, columns, !seen));
        }
      }
    }
    return findings;
  }

  public boolean givesWrongRows() {
    return fault.effect() == ReaderFault.Effect.WRONG_ROWS;
  }

  /** A sentence that says who, where and why. */
  public String problem() {
    String where = columns.isEmpty() ? "the table" : Text.naming("column", columns);
    String verb =
        givesWrongRows()
            ? assumed ? " may get wrong rows from " : " gets wrong rows from "
            : assumed ? " may throw on " : " throws on ";
    return fault.who() + verb + where + ", because " + fault.cause() + ".";
  }

  /** Takes the readers that the table serves already, so that the remedy keeps them. */
  public Advice remedy(Set<Reader> served) {
    if (!fault.copyCures()) {
      return Advice.of(fault.wayOut());
    }
    String start = fault.wayOut().isEmpty() ? "" : fault.wayOut() + " Or ";
    if (fault.through() == ReaderFault.Through.HUDI) {
      return Advice.of(start, Fix.syncTo("hudi-mirror"), ".");
    }
    Set<Reader> readers = new HashSet<>(served);
    Fix.Sync copying = Fix.syncWith("rewrite", "needed");
    return Advice.of(
        start,
        readers.add(fault.reader()) ? copying.with("readers", Reader.labelsOf(readers)) : copying,
        ", which keeps corrected copies of such files.");
  }

  public Advice sentence(Set<Reader> served) {
    return Advice.of(problem(), " ", remedy(served));
  }

  private static Set<Hazard.Kind> likelyUnderUnreadFooters(List<Column> columns) {
    Set<Hazard.Kind> kinds =
        EnumSet.of(
            Hazard.Kind.NO_FIELD_IDS, Hazard.Kind.NULL_ARRAY_OF_STRUCTS, Hazard.Kind.DISTANT_INT96);
    for (Column column : columns) {
      if (column.path().get(0).id().isPresent() && column.field().id().isEmpty()) {
        kinds.add(Hazard.Kind.MISSING_INNER_IDS);
      }
      if (column.field().formerTypes().contains(Type.Simple.FLOAT)) {
        kinds.add(Hazard.Kind.NARROWER_FLOAT);
      }
    }
    return kinds;
  }
}
