package dev.trifold.spi;

import java.util.List;

/** A target whose catalog entries name files that its clean-up would delete. */
public interface Retaining {
  /** What {@link #retain} keeps for catalogs. */
  interface Retention {
    /** The entry now names the base or a later commit, so the earlier ones may go. */
    void published(String entryId);
  }

  /**
   * Keeps every process's {@link Target#maintain} from deleting the settled base, which these
   * catalog entries are about to name. Throws {@code CONFLICT} if the base is no longer the newest.
   */
  Retention retain(List<String> entryIds);
}
