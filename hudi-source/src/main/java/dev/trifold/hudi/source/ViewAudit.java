package dev.trifold.hudi.source;

import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.model.Update;
import dev.trifold.spi.Source;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * Has Hudi's own file system view choose a version's base files too, so that a verification does
 * not rest on our choice alone.
 */
final class ViewAudit {
  private ViewAudit() {}

  static Source.Audit of(SourceTimeline timeline, Update ours, SyncContext context) {
    var ourFiles = new FingerprintSet();
    ours.changes()
        .drain(
            batch ->
                batch.forEach(
                    change ->
                        ourFiles.add(
                            Fingerprint.of(((FileChange.Added) change).file().location()))));
    long version = ours.state().version();
    HoodieTimeline visible =
        timeline
            .client()
            .getActiveTimeline()
            .filter(
                instant ->
                    instant.isCompleted()
                        && timeline
                            .commit(instant.requestedTime())
                            .filter(commit -> commit.version() <= version)
                            .isPresent());
    List<String> differences = new ArrayList<>();
    var theirs = new AtomicLong();
    new PartitionWalk(timeline.table(), context)
        .batches(context.thresholds().filesPerView(), partition -> partition.entries().size())
        .drain(
            partitions ->
                SourceTimeline.explained(
                    () -> {
                      for (Location file : chosen(timeline, visible, partitions)) {
                        theirs.incrementAndGet();
                        if (differences.isEmpty() && !ourFiles.contains(Fingerprint.of(file))) {
                          differences.add(
                              "Hudi's library finds "
                                  + file.display()
                                  + " live, and Trifold does not.");
                        }
                      }
                      return differences;
                    }));
    if (theirs.get() != ourFiles.size()) {
      differences.add(
          "Hudi's library finds " + theirs + " live files, and Trifold " + ourFiles.size() + ".");
    }
    return new Source.Audit(differences, Optional.empty());
  }

  private static List<Location> chosen(
      SourceTimeline timeline, HoodieTimeline visible, List<PartitionWalk.Partition> partitions) {
    List<Location> chosen = new ArrayList<>();
    if (visible.empty()) {
      return chosen;
    }
    try (var view = new HoodieTableFileSystemView(timeline.client(), visible, List.of())) {
      for (PartitionWalk.Partition partition : partitions) {
        var folder = new StoragePath(LibraryStorage.TABLE + "/" + partition.path());
        view.addFilesToView(
            partition.path(),
            partition.entries().stream()
                .filter(entry -> !entry.isFolder() && FileGroups.isBaseFile(entry.name()))
                .map(
                    entry ->
                        new StoragePathInfo(
                            new StoragePath(folder, entry.name()),
                            entry.bytes(),
                            false,
                            (short) 1,
                            0,
                            0))
                .toList());
        view.getLatestMergedFileSlicesBeforeOrOn(
                partition.path(), visible.lastInstant().get().requestedTime())
            .flatMap(slice -> slice.getBaseFile().toJavaOptional().stream())
            .forEach(
                file ->
                    chosen.add(
                        timeline
                            .table()
                            .resolve(
                                partition.path().isEmpty()
                                    ? file.getFileName()
                                    : partition.path() + "/" + file.getFileName())));
      }
    }
    return chosen;
  }
}
