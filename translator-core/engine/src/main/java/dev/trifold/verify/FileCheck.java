package dev.trifold.verify;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.Inspection;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.spi.ReadBack;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/** Compares data files as the source has them, as the target lists them, and as they are stored. */
final class FileCheck {
  private final DataFiles dataFiles;
  private final Storage storage;
  private final ReadBack target;
  private final LoggedStats logged;
  private final boolean footers;

  FileCheck(
      DataFiles dataFiles, Storage storage, ReadBack target, LoggedStats logged, boolean footers) {
    this.storage = storage;
    this.dataFiles = dataFiles;
    this.target = target;
    this.logged = logged;
    this.footers = footers;
  }

  /** The file as a sync that opens its footer describes it. Empty if such a sync would fail. */
  Optional<DataFile> asSynced(DataFile file, Detail detail) {
    try {
      DataFile shown = dataFiles.inspect(logged.state(), file, detail).corrected();
      target.hazardCheck().accept(shown);
      return Optional.of(shown);
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.TRANSIENT) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Returns the differences. Safe for many threads. */
  List<String> run(DataFile expected, long storedBytes, ReadBack.Listed listed) {
    String name = expected.location().display();
    List<String> differences = new ArrayList<>();
    if (listed.copy().isEmpty()) {
      compareSize(listed, storedBytes, differences);
    }
    if (!target.partitionBy().isEmpty()
        && !listed.partition().equals(expected.partition())
        && !isEmptyAndInNoPartition(expected, listed)) {
      differences.add(
          "The partition of "
              + name
              + " is "
              + listed.partition()
              + ", and the source has "
              + expected.partition()
              + ".");
    }
    // The footer decides where the log has another count. A copy's rows are counted below.
    boolean otherRows =
        listed.copy().isEmpty()
            && listed.rows().isPresent()
            && !listed.rows().equals(expected.rows());
    var stats = new StatsComparison(logged, expected, listed, target.required());
    try {
      if (!stats.differences().isEmpty()
          || (expected.stats().isEmpty() && !listed.stats().isEmpty() && listed.copy().isEmpty())) {
        // The footer knows more than the log.
        stats =
            new StatsComparison(
                logged,
                dataFiles.inspect(logged.state(), expected, Detail.STATISTICS).corrected(),
                listed,
                target.required());
      }
      differences.addAll(stats.differences());
      Optional<CopyLayout> layout = listed.copy().map(copy -> copy.layout().apply(logged.state()));
      boolean holdsDeletedRows =
          layout.isEmpty()
              || !layout.get().options().contains(CopyLayout.Option.WITHOUT_DELETED_ROWS);
      firstOtherDelete(
              holdsDeletedRows ? expected.deletionVector() : Optional.empty(), expected, listed)
          .ifPresent(differences::add);
      if (layout.isPresent()) {
        compareCopy(
            dataFiles.planCopy(logged.state(), expected, layout.get()), listed, differences);
      } else if (footers) {
        Inspection footer =
            dataFiles.inspect(
                logged.state(),
                expected.with(storedBytes, listed.rows(), stats.claimed()),
                Detail.STATISTICS);
        target.hazardCheck().accept(footer.corrected());
        report(footer, differences);
      }
      if (otherRows || stats.hasUnproven()) {
        // These claims must hold for the whole file, since the log does not tie them to its vector.
        var unproven =
            new DataFile(
                expected.location(),
                storedBytes,
                listed.rows(),
                expected.partition(),
                stats.unproven(),
                Optional.empty());
        report(dataFiles.inspect(logged.state(), unproven, Detail.STATISTICS), differences);
      }
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.TRANSIENT) {
        throw e;
      }
      differences.add(e.getMessage());
    }
    return differences.stream().distinct().toList();
  }

  private boolean isEmptyAndInNoPartition(DataFile expected, ReadBack.Listed listed) {
    return listed.partition().stream().allMatch(Objects::isNull)
        && dataFiles
                .inspect(logged.state(), expected, Detail.FILES)
                .corrected()
                .rows()
                .orElseThrow()
            == expected.deletedRows();
  }

  private void compareCopy(PlannedCopy plan, ReadBack.Listed listed, List<String> differences) {
    String name = listed.location().display();
    Optional<StoredFile> stored = storage.stat(listed.location());
    if (stored.isEmpty()) {
      differences.add("The copy " + name + " does not exist.");
      return;
    }
    compareSize(listed, stored.get().bytes(), differences);
    if (listed.rows().orElse(plan.rows()) != plan.rows()) {
      differences.add(
          "The row count of "
              + name
              + " is "
              + listed.rows().getAsLong()
              + ", and its source has "
              + plan.rows()
              + ".");
    }
    differences.addAll(plan.differences(listed.location()));
  }

  private static void compareSize(
      ReadBack.Listed listed, long storedBytes, List<String> differences) {
    if (listed.bytes() != storedBytes) {
      differences.add(
          "The size of "
              + listed.location().display()
              + " is listed as "
              + listed.bytes()
              + ", and its stored size is "
              + storedBytes
              + ".");
    }
  }

  private static void report(Inspection footer, List<String> differences) {
    for (String claim : footer.falseClaims()) {
      differences.add(
          "The footer of "
              + footer.corrected().location().display()
              + " refutes the target: "
              + claim
              + ".");
    }
  }

  private static Optional<String> firstOtherDelete(
      Optional<DeletionVector> vector, DataFile expected, ReadBack.Listed listed) {
    PrimitiveIterator.OfLong wanted =
        vector.map(DeletionVector::positions).orElseGet(() -> LongStream.empty().iterator());
    PrimitiveIterator.OfLong found = listed.deleted().get();
    while (wanted.hasNext() || found.hasNext()) {
      long inSource = wanted.hasNext() ? wanted.nextLong() : Long.MAX_VALUE;
      long inTarget = found.hasNext() ? found.nextLong() : Long.MAX_VALUE;
      if (inSource != inTarget) {
        return Optional.of(
            "Row "
                + Math.min(inSource, inTarget)
                + " of "
                + expected.location().display()
                + (inSource < inTarget
                    ? " is deleted in the source, but not here."
                    : " is deleted here, but not in the source."));
      }
    }
    return Optional.empty();
  }
}
