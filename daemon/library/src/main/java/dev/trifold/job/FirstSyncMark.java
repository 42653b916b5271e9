package dev.trifold.job;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.sync.SyncResult;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * An empty file that lasts while a first sync to all targets is unfinished. Without it, a crash
 * between the targets would make later syncs keep to the one that was done, and never make the
 * other.
 */
final class FirstSyncMark {
  private final Storage storage;
  private final Location file;

  FirstSyncMark(Storage storage, Location folder) {
    this.storage = InterceptedStorage.confined(storage, folder);
    this.file = folder.resolve(TargetPlace.FIRST_SYNC_MARK);
  }

  boolean isSet() {
    return storage.stat(file).isPresent();
  }

  void set() {
    storage.write(file, new byte[0]);
  }

  /** Clears the mark unless one target was made and another failed. */
  void clearAfter(List<SyncResult> results) {
    boolean anyMade = results.stream().anyMatch(result -> result.synced().isPresent());
    if (!anyMade
        || results.stream().noneMatch(result -> result.status() == SyncResult.Status.FAILED)) {
      try {
        storage.delete(List.of(file));
        if (file.isLocal()) {
          storage.delete(List.of(file.parent()));
        }
      } catch (TrifoldException e) {
        LoggerFactory.getLogger(FirstSyncMark.class).debug("The next sync clears {}", file, e);
      }
    }
  }
}
