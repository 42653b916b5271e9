package dev.trifold.iceberg.schema;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.readers.ReaderFault;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the readers that a table must serve mean for one version of it. */
public final class ServedReaders {
  private final TableState state;
  private final Set<Reader> readers;

  public ServedReaders(TableState state, Set<Reader> readers) {
    this.state = state;
    this.readers = readers;
  }

  /** The hazards for which one of the readers needs a copy. */
  public Set<Hazard.Kind> curedByCopy() {
    return findings(EnumSet.allOf(Hazard.Kind.class))
        .filter(finding -> finding.fault().copyCures())
        .flatMap(finding -> finding.fault().hazard().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * Throws {@code UNSUPPORTED} if one of the readers would get wrong rows from files with these
   * hazards.
   */
  public void requireRightRows(Set<Hazard.Kind> hazards) {
    Optional<Finding> misread = findings(hazards).filter(Finding::givesWrongRows).findFirst();
    if (misread.isPresent()) {
      Finding finding = misread.get();
      throw TrifoldException.unsupported(
          ErrorCode.READER_MISREADS,
          "Version "
              + state.version()
              + " is not right for all readers that the table must serve: "
              + finding.problem(),
          Advice.of(
              finding.remedy(readers),
              " Or leave " + finding.fault().reader().label() + " out of ",
              Fix.key("readers"),
              "."));
    }
  }

  /** Of wrong rows in any reader, and of errors in the served ones. */
  public List<Advice> warnings(Set<Hazard.Kind> hazards) {
    return Finding.of(ReaderFault.Through.ICEBERG, state, hazards).stream()
        .filter(finding -> finding.givesWrongRows() || isServed(finding))
        .map(finding -> finding.sentence(readers))
        .toList();
  }

  private Stream<Finding> findings(Set<Hazard.Kind> hazards) {
    return Finding.of(ReaderFault.Through.ICEBERG, state, hazards).stream().filter(this::isServed);
  }

  private boolean isServed(Finding finding) {
    return readers.contains(finding.fault().reader());
  }
}
