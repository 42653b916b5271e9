package dev.trifold.spi;

import dev.trifold.storage.Location;
import java.util.Optional;

/**
 * Where one target of one table is.
 *
 * @param folder the only place that the target may change
 * @param claim present if the user chose the folder
 */
public record TargetPlace(Location table, Location folder, Optional<FolderClaim> claim) {
  /** A file of ours that the folder may hold beside the target's; see {@code FirstSyncMark}. */
  public static final String FIRST_SYNC_MARK = "first-sync-v1";

  /** The file by which a folder that the user chose is known to be an output. */
  public static final String CLAIM = "trifold-source-v1";
}
