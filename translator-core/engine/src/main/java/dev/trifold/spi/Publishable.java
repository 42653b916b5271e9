package dev.trifold.spi;

import java.util.Optional;

/** A target that catalogs can name. */
public interface Publishable {
  /** How catalogs name the pinned base. Empty if they cannot. */
  Optional<CatalogEntry> catalogEntry();

  /** A write to a target whose partitions a catalog lists. */
  interface Growing {
    /**
     * Asked once, just before the commit. If so, {@link #catalogEntry} lists the new partitions
     * already, and catalogs get them first: their readers would miss the rows otherwise.
     */
    boolean addsPartitions();
  }
}
