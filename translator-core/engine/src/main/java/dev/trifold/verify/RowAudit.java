package dev.trifold.verify;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.DataFile;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.TargetRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a target gives the rows of the version that it claims, from metadata alone and in
 * constant memory: it compares the columns, and a sum over the files, their partitions and their
 * counts of deleted rows. Unlike {@link Verifier}, it opens no data file.
 */
public final class RowAudit {
  private final boolean comparesPartitions;
  private final LongConsumer progress;
  private long sum;
  private long files;

  private RowAudit(boolean comparesPartitions, LongConsumer progress) {
    this.comparesPartitions = comparesPartitions;
    this.progress = progress;
  }

  /**
   * Throws {@code CONFLICT} if the target has moved from the position.
   *
   * @param progress hears how many files of the source have been compared
   */
  public static boolean differs(
      SourceLog log, Position held, TargetRef target, LongConsumer progress) {
    Update snapshot = log.snapshot(held.version(), Detail.FILES);
    try (Cursor<List<FileChange>> changes = snapshot.changes()) {
      ReadBack back = target.admin().readBack();
      if (!back.position().equals(held)) {
        throw TrifoldException.conflict("Another sync changed the target while it was audited.");
      }
      List<String> differences = new ArrayList<>();
      SchemaComparison.run(
          target.provider().shown(snapshot.state(), !back.partitionBy().isEmpty()),
          back,
          differences::add);
      var audit = new RowAudit(!back.partitionBy().isEmpty(), progress);
      changes.drain(audit::add);
      back.files().drain(audit::subtract);
      return !differences.isEmpty() || audit.sum != 0;
    }
  }

  private void add(List<FileChange> batch) {
    for (FileChange change : batch) {
      DataFile file = ((FileChange.Added) change).file();
      sum += digestOf(Fingerprint.of(file.location()), file.partition(), file.deletedRows());
    }
    files += batch.size();
    progress.accept(files);
  }

  private void subtract(ReadBack.Listed file) {
    sum -= digestOf(file.source(), file.partition(), file.deletedRows());
  }

  private long digestOf(Fingerprint path, List<@Nullable Object> partition, long deletedRows) {
    long values = comparesPartitions ? Fingerprint.ofValues(partition).low() : 0;
    return Fingerprint.mix(Fingerprint.mix(path.low() + deletedRows) + values);
  }
}
