package dev.trifold.job;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SourceSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Finds out, once, which kind of source a table is. Safe for many threads. */
public final class SourceChoice {
  private final List<SourceProvider> candidates;
  private final Location table;
  private final Storage storage;
  private final Supplier<SourceSettings> settings;
  private volatile Optional<SourceProvider> found;

  SourceChoice(
      List<SourceProvider> candidates,
      Location table,
      Storage storage,
      Supplier<SourceSettings> settings) {
    this.candidates = candidates;
    this.table = table;
    this.storage = storage;
    this.settings = settings;
    this.found = candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty();
  }

  /**
   * May call the storage. A folder that is no table, or that cannot be read, gets the first kind,
   * which says what is wrong.
   */
  public SourceProvider provider() {
    return detect().orElse(candidates.get(0)).with(settings.get());
  }

  /** Like {@link #provider}, and never calls the storage. */
  public SourceProvider lastKnown() {
    return found.orElse(candidates.get(0));
  }

  /** Empty for a folder that is no table or cannot be read. May call the storage. */
  public Optional<SourceProvider> detect() {
    if (found.isEmpty()) {
      try {
        candidates.stream()
            .filter(kind -> kind.isTable(storage, table))
            .findFirst()
            .ifPresent(kind -> found = Optional.of(kind));
      } catch (TrifoldException e) {
        LoggerFactory.getLogger(SourceChoice.class).debug("The table's format is not known yet", e);
      }
    }
    return found;
  }

  SourceChoice through(Storage other) {
    return new SourceChoice(found.map(List::of).orElse(candidates), table, other, settings);
  }
}
