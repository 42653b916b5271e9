package dev.trifold.delta.datafile;

import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import java.util.List;

/** Judges the physical form in which a file stores a column. */
final class StoredForms {
  private StoredForms() {}

  /** Empty if every reader gets the form right. It depends on the column's schema element alone. */
  static List<Hazard.Kind> hazardsOf(StoredColumn values, Type type) {
    if (values.isUnsigned()) {
      return List.of(Hazard.Kind.UNSIGNED_INTEGER);
    }
    if (values.hasOtherUnitThanMicros()) {
      return List.of(values.hasNanos() ? Hazard.Kind.NANOSECONDS : Hazard.Kind.MILLISECONDS);
    }
    if (!values.holds(type)) {
      return List.of(Hazard.Kind.OTHER_TYPE);
    }
    return values.isNarrowerFloat(type) ? List.of(Hazard.Kind.NARROWER_FLOAT) : List.of();
  }
}
