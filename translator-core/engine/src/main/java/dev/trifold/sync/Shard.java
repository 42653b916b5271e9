package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.FileChange;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Update;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One of {@code count} disjoint shares of a table's files, numbered from 0. */
public record Shard(int index, int count) {
  public static final Shard ALL = new Shard(0, 1);

  public Shard {
    if (index < 0 || index >= count) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The shard is " + index + "/" + count + ".",
          "Number n shards from 0/n to n-1/n, such as 0/4 to 3/4.");
    }
  }

  /** Goes by the file's name alone, so that machines that mount the table elsewhere agree. */
  boolean has(DataFile file) {
    return count == 1
        || Math.floorMod(Fingerprint.of(file.location().name()).high(), count) == index;
  }

  /** The bytes of a snapshot's files in this share. */
  long bytesOf(Update snapshot) {
    var bytes = new AtomicLong();
    snapshot
        .changes()
        .drain(
            batch ->
                among(batch)
                    .forEach(
                        change -> bytes.addAndGet(((FileChange.Added) change).file().bytes())));
    return bytes.get();
  }

  List<FileChange> among(List<FileChange> batch) {
    return batch.stream()
        .filter(change -> change instanceof FileChange.Added added && has(added.file()))
        .toList();
  }
}
