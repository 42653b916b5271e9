package dev.trifold.store.hdfs;

import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.StoreCall;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Options.Rename;
import org.slf4j.LoggerFactory;

/**
 * Writes files whole or not at all. HDFS shows a file from its creation on, so content goes to a
 * hidden draft beside it, which is then renamed.
 */
record HdfsDrafts(HdfsFiles files) {
  static final String PREFIX = ".trifold-draft-";

  private static final int REPLACE_ATTEMPTS = 4;

  private interface Naming {
    boolean name(Location draft) throws IOException;
  }

  void write(Location file, Storage.Content content) throws IOException {
    publish(file, PREFIX, content, draft -> rename(draft, file, Rename.OVERWRITE));
  }

  boolean createIfAbsent(Location file, Storage.Content content) throws IOException {
    return publish(file, PREFIX, content, draft -> rename(draft, file, Rename.NONE));
  }

  /**
   * HDFS has no compare-and-swap, and its only lock, a lease, outlives a killed holder by a minute.
   * So each caller writes its draft, deletes its rivals' drafts, compares the tag, and renames. Of
   * two that both find the old tag, the later to list has deleted the other's draft before either
   * renames. So at most one wins, however long either is paused.
   */
  boolean replaceIfUnchanged(StoredFile seen, byte[] content) throws IOException {
    Location file = seen.location();
    String rivals = PREFIX + "for-" + Integer.toHexString(file.name().hashCode()) + "-";
    for (int attempt = 1; ; attempt++) {
      try {
        return publish(
            file,
            rivals,
            out -> out.write(content),
            draft -> {
              for (StoredFile rival : draftsIn(file.parent(), rivals)) {
                if (!rival.location().equals(draft)) {
                  files.client().delete(HdfsFiles.pathOf(rival.location()), false);
                }
              }
              return isUnchanged(seen) && rename(draft, file, Rename.OVERWRITE);
            });
      } catch (IOException e) {
        if (!HdfsErrors.isMissing(e)) {
          throw e;
        }
        // A rival deleted the draft, and may have lost its own too.
        pause(attempt);
        if (attempt == REPLACE_ATTEMPTS || !isUnchanged(seen)) {
          return false;
        }
      }
    }
  }

  /** Deletes the drafts that a crash left in a folder. */
  void deleteAbandoned(Location folder, Instant notAfter) throws IOException {
    for (StoredFile draft : draftsIn(folder, PREFIX)) {
      if (!draft.modified().isAfter(notAfter)) {
        files.client().delete(HdfsFiles.pathOf(draft.location()), false);
      }
    }
  }

  private List<StoredFile> draftsIn(Location folder, String prefix) throws IOException {
    return files.list(folder, prefix, name -> name.startsWith(prefix));
  }

  private boolean isUnchanged(StoredFile seen) throws IOException {
    return files.describe(seen.location()).filter(now -> now.tag().equals(seen.tag())).isPresent();
  }

  private boolean publish(Location file, String prefix, Storage.Content content, Naming naming)
      throws IOException {
    Location draft = file.parent().resolve(prefix + UUID.randomUUID());
    boolean named = false;
    try {
      try (FSDataOutputStream out =
          files.client().createFile(HdfsFiles.pathOf(draft)).recursive().syncBlock().build()) {
        content.writeTo(out);
      }
      named = naming.name(draft);
      return named;
    } finally {
      if (!named) {
        discard(draft);
      }
    }
  }

  private boolean rename(Location draft, Location file, Rename mode) throws IOException {
    try {
      files.client().rename(HdfsFiles.pathOf(draft), HdfsFiles.pathOf(file), mode);
      return true;
    } catch (IOException e) {
      if (mode == Rename.NONE && HdfsErrors.has(e, FileAlreadyExistsException.class)) {
        return false;
      }
      throw e;
    }
  }

  private void discard(Location draft) {
    try {
      files.client().delete(HdfsFiles.pathOf(draft), false);
    } catch (IOException e) {
      LoggerFactory.getLogger(HdfsDrafts.class).debug("A later clean-up deletes {}", draft, e);
    }
  }

  private static void pause(int attempt) {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(50L << attempt));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw StoreCall.interrupted();
    }
  }
}
