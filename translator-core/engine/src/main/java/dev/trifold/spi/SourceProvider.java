package dev.trifold.spi;

import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.OptionalLong;

/** One kind of source table. Safe for many threads. */
public interface SourceProvider {
  /** The format's name in messages, such as {@code Delta}. */
  String title();

  /** The folder, directly in a table, that holds its commits. */
  String metadataFolder();

  /** Whether a folder is a table of this kind, in a few storage calls however long its history. */
  boolean isTable(Storage storage, Location folder);

  /** Calls no storage. The source must pass {@code SourceContract}. */
  Source open(Location table, SyncContext context);

  /**
   * Reads a store's notification of a new file in the {@link #metadataFolder}.
   *
   * @return the version that the file commits; empty for any other file
   */
  OptionalLong versionOf(String fileName);

  /**
   * How many commits come after one version, up to and including a later one. Reads nothing, so a
   * format whose versions have gaps can only say that there is at least one.
   */
  default long commitsBetween(long after, long through) {
    return through > after ? 1 : 0;
  }

  /** Whether the format's own clean-up deletes unknown files from a table's folder of this name. */
  boolean cleansUp(String folderName);
}
