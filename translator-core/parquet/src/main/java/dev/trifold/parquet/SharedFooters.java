package dev.trifold.parquet;

import dev.trifold.model.DataFile;
import dev.trifold.parquet.footer.StoredFooter;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Lets the targets of a table fetch each footer once between them. A footer stays until all have
 * had it, for a minute at most, and within a bound on the bytes of all tables. Safe for many
 * threads.
 */
public final class SharedFooters {
  /** For a table with one target. */
  public static final SharedFooters NONE = new SharedFooters(new Pool(), 1);

  private static final long MAX_BYTES = 32 << 20;
  private static final long BYTES_OF_AN_ENTRY = 400;
  private static final long MAX_AGE_MILLIS = 60_000;

  private record Key(String tableId, Location file, long claimedBytes) {}

  private static final class Entry {
    final CompletableFuture<Optional<StoredFooter>> footer = new CompletableFuture<>();
    final Set<Object> takenBy = new HashSet<>();
    final long fetchedAt;
    long bytes;

    Entry(long fetchedAt) {
      this.fetchedAt = fetchedAt;
    }
  }

  /** The entries of all tables, oldest first. */
  private static final class Pool {
    final Map<Key, Entry> entries = new LinkedHashMap<>();
    long bytes;

    void remove(Key key) {
      Entry entry = entries.remove(key);
      bytes -= entry == null ? 0 : entry.bytes;
    }

    void trim(long now) {
      while (!entries.isEmpty()) {
        Map.Entry<Key, Entry> oldest = entries.entrySet().iterator().next();
        if (bytes <= MAX_BYTES && now - oldest.getValue().fetchedAt <= MAX_AGE_MILLIS) {
          return;
        }
        remove(oldest.getKey());
      }
    }
  }

  private final Pool pool;
  private final int targets;

  /** Starts a new bound on memory. It shares nothing until {@link #among}. */
  public SharedFooters() {
    this(new Pool(), 1);
  }

  private SharedFooters(Pool pool, int targets) {
    this.pool = pool;
    this.targets = targets;
  }

  /** For a table with so many targets. */
  public SharedFooters among(int count) {
    return new SharedFooters(pool, count);
  }

  /** A reader that asks again gets a fresh read, since the file may have been repaired. */
  StoredFooter read(Object reader, SyncContext context, String tableId, DataFile file) {
    Supplier<StoredFooter> fetch =
        () -> StoredFooter.fetch(context.storage(), file.location(), file.bytes());
    return targets < 2
        ? fetch.get()
        : shared(
            reader,
            new Key(tableId, file.location(), file.bytes()),
            context.clock().millis(),
            fetch);
  }

  private StoredFooter shared(Object reader, Key key, long now, Supplier<StoredFooter> fetch) {
    var mine = new Entry(now);
    Entry entry;
    synchronized (pool) {
      pool.trim(now);
      Entry found = pool.entries.get(key);
      entry = found == null || found.takenBy.contains(reader) ? mine : found;
      entry.takenBy.add(reader);
      if (entry == mine || entry.takenBy.size() >= targets) {
        pool.remove(key);
      }
      if (entry == mine) {
        pool.entries.put(key, mine);
      }
    }
    // Another's failure may be its own, such as that its sync was stopped.
    return entry == mine ? fetchInto(key, mine, fetch) : entry.footer.join().orElseGet(fetch);
  }

  private StoredFooter fetchInto(Key key, Entry entry, Supplier<StoredFooter> fetch) {
    try {
      StoredFooter footer = fetch.get();
      entry.footer.complete(Optional.of(footer));
      return footer;
    } finally {
      entry.footer.complete(Optional.empty());
      synchronized (pool) {
        if (pool.entries.get(key) == entry) {
          entry.bytes =
              BYTES_OF_AN_ENTRY + entry.footer.join().map(StoredFooter::heapBytes).orElse(0);
          pool.bytes += entry.bytes;
        }
      }
    }
  }
}
