package dev.trifold.delta.log;

import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import org.jspecify.annotations.Nullable;

/** Finds the log's files by listing {@code _delta_log}. */
public final class ListedLogFiles implements LogFiles {
  private final Storage storage;
  private final Location folder;
  private @Nullable LastCheckpoint hint;

  public ListedLogFiles(Storage storage, Location table) {
    this.storage = storage;
    this.folder = LogListing.folderOf(table);
  }

  @Override
  public LogListing from(long version) {
    String startAfter = version == 0 ? "" : LogListing.stemOf(version);
    var listing = new LogListing(version, storage.list(folder, startAfter));
    // A folder that grows while it is read can show a commit without the one before it.
    return listing.hasGap() ? new LogListing(version, storage.list(folder, startAfter)) : listing;
  }

  /** Read once, since an instance serves one look at the log. */
  @Override
  public synchronized LastCheckpoint lastCheckpoint() {
    if (hint == null) {
      hint = LastCheckpoint.read(storage, folder.parent());
    }
    return hint;
  }
}
