package dev.trifold.job;

import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;

/** Finds out, once, which kind of source a table is. Safe for many threads. */
public final class SourceChoice {
  private final Location table;
  private final List<SourceProvider> candidates;
  private final Storage storage;
  private volatile Optional<SourceProvider> found;

  SourceChoice(Location table, List<SourceProvider> candidates, Storage storage) {
    this.table = table;
    this.candidates = candidates;
    this.storage = storage;
    this.found = candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty();
  }

  /** May call the storage. A folder that is no table gets the first kind, which says so. */
  public SourceProvider provider() {
    if (found.isEmpty()) {
      found = candidates.stream().filter(source -> source.isTable(storage, table)).findFirst();
    }
    return lastKnown();
  }

  /** Like {@link #provider}, and never calls the storage. */
  public SourceProvider lastKnown() {
    return found.orElse(candidates.get(0));
  }
}
