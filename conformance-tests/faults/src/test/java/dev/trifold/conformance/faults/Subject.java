package dev.trifold.conformance.faults;

import dev.trifold.plugins.Format;
import dev.trifold.spi.Rewrite;
import java.util.List;
import java.util.Optional;

/** A target as the simulation runs it. */
enum Subject {
  ICEBERG(Format.ICEBERG, Optional.empty()),
  ICEBERG_OF_COPIES(Format.ICEBERG, Optional.of(Rewrite.ALL)),
  HUDI(Format.HUDI, Optional.empty()),
  HUDI_MIRROR(Format.HUDI_MIRROR, Optional.empty()),
  DELTA(Format.DELTA, Optional.empty()),
  DELTA_OF_COPIES(Format.DELTA, Optional.of(Rewrite.ALL));

  final Format format;

  @SuppressWarnings("ImmutableEnumChecker") // It holds an enum.
  final Optional<Rewrite> rewrite;

  Subject(Format format, Optional<Rewrite> rewrite) {
    this.format = format;
    this.rewrite = rewrite;
  }

  /** Every seed runs a target that shares files, and one that copies them. */
  static List<Subject> of(long seed) {
    if (seed % 2 == 0) {
      return seed % 4 == 0 ? List.of(ICEBERG, HUDI_MIRROR, DELTA) : List.of(ICEBERG, HUDI_MIRROR);
    }
    return List.of(HUDI, seed % 4 == 1 ? ICEBERG_OF_COPIES : DELTA_OF_COPIES);
  }

  boolean copies() {
    return rewrite.isPresent() || this == HUDI_MIRROR;
  }
}
