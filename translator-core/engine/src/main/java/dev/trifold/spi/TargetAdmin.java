package dev.trifold.spi;

import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What commands other than a sync ask of a target. Each call reads the target afresh. */
public interface TargetAdmin {
  /**
   * A commit that readers can still travel to. The id is the format's own, such as a snapshot id.
   */
  record Kept(long version, String id) {}

  /** Whether anything is in this target's folder, ours or not. One storage call. */
  boolean exists();

  /**
   * A file that the target has from its first commit on. Asking for it is cheaper than a listing.
   */
  default Optional<Location> landmark() {
    return Optional.empty();
  }

  /** The commits that readers can travel to, oldest first. */
  List<Kept> history();

  /** Reads the target through the format's own library, as a reader would. */
  ReadBack readBack();

  /**
   * Deletes the files that Trifold wrote in this target's folder, and no others. Throws if the
   * table in it is not ours. Returns whether there was one.
   */
  boolean reset();

  /**
   * The file that holds the newest commit, found without reading it, and so without checking whose
   * it is. Empty if there is none, or if the format has no such file.
   */
  default Optional<StoredFile> newestMetadata() {
    return Optional.empty();
  }

  /** The size of all the copies that are stored. It lists them. */
  default long bytesOfCopies() {
    return 0;
  }

  /** Empty if the format has no tags. */
  default Optional<Tagger> tags() {
    return Optional.empty();
  }

  /** Gives commits names that outlast expiry. */
  interface Tagger {
    /**
     * Tags the commit of a source version, by default the newest.
     *
     * @param retain how long from now the tag lasts; for good if empty
     */
    Kept tag(String name, OptionalLong version, Optional<Duration> retain);
  }
}
