package dev.trifold.hudi.readback;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.source.LibraryStorage;
import dev.trifold.model.Position;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;

/**
 * A table's timeline as Hudi's library shows it.
 *
 * @param last the newest commit, or the one that was travelled to
 */
record LibraryTimeline(
    LibraryStorage storage,
    HoodieTableMetaClient table,
    HoodieTimeline timeline,
    HoodieInstant last,
    Position position,
    AvroColumns columns) {

  static LibraryTimeline read(HudiFolder hoodie, Optional<String> asOf) throws IOException {
    var storage = new LibraryStorage(hoodie.storage(), hoodie.paths().table());
    HoodieTableMetaClient table = storage.openTable(LibraryStorage.TABLE);
    HoodieTimeline timeline =
        table.getCommitsAndCompactionTimeline().filterCompletedAndCompactionInstants();
    asOf.ifPresent(instant -> TimelineUtils.validateTimestampAsOf(table, instant));
    HoodieTimeline earlier = asOf.map(timeline::findInstantsBeforeOrEquals).orElse(timeline);
    if (earlier.empty()) {
      throw new IOException("it has no commit");
    }
    HoodieInstant last = earlier.lastInstant().get();
    Location file =
        hoodie.paths().root().resolve(table.getInstantFileNameGenerator().getFileName(last));
    Position position =
        CommitFile.readHeader(hoodie.storage(), file)
            .orElseThrow(() -> HudiErrors.foreignCommit(file))
            .position();
    var columns = new AvroColumns();
    columns.addAll(timeline.readCommitMetadata(last).getMetadata("schema"));
    return new LibraryTimeline(storage, table, timeline, last, position, columns);
  }

  static void requireTable(HudiFolder hoodie) {
    if (hoodie.storage().stat(hoodie.paths().properties()).isEmpty()) {
      throw TrifoldException.notFound(hoodie.paths().properties().display());
    }
  }

  List<String> partitionBy() {
    return List.of(table.getTableConfig().getPartitionFields().orElse(new String[0]));
  }

  static <T> T explained(HudiFolder hoodie, Callable<T> read) {
    try {
      return read.call();
    } catch (Exception e) {
      throw TrifoldException.within(e)
          .filter(ours -> ours.kind() != TrifoldException.Kind.NOT_FOUND)
          .orElseGet(
              () ->
                  TrifoldException.damagedTarget(
                      "Hudi cannot read " + hoodie.paths().root().display() + ": " + sentence(e),
                      e));
    }
  }

  private static String sentence(Exception e) {
    String reason = e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage().strip();
    return reason.endsWith(".") ? reason : reason + ".";
  }
}
