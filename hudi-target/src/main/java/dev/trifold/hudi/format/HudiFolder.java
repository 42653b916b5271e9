package dev.trifold.hudi.format;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.Thresholds;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One table's {@code .hoodie} folder, and the means to work in it. */
public record HudiFolder(
    HudiPaths paths,
    Storage storage,
    ParallelCalls ioExecutor,
    Clock clock,
    Thresholds thresholds) {
  public Listing list(Location folder) {
    return new Listing(storage.list(folder, ""));
  }

  public Listing listRoot() {
    return list(paths.root());
  }

  /**
   * Like {@link #listRoot} without the instants, which sort first, and of which there may be many.
   */
  public Listing listBookkeeping() {
    return new Listing(storage.list(paths.root(), "hoodie"));
  }

  /** Throws if another writer has begun or made a commit, which only the user may discard. */
  public void requireNoForeignInstant(Listing root, TrifoldException damage) {
    if (damage.is(ErrorCode.FOREIGN_COMMIT)) {
      throw damage;
    }
    for (String name : root.names()) {
      if (!Instants.leading(name).isEmpty() && !HudiPaths.isOurInstant(name)) {
        throw HudiErrors.foreignCommit(paths.root().resolve(name));
      }
    }
  }

  /** Runs independent calls at once. */
  public void together(List<Runnable> calls) {
    ioExecutor.map(
        calls,
        call -> {
          call.run();
          return true;
        });
  }

  /** The entries of one folder, by name. */
  public static final class Listing {
    private final Map<String, StoredFile> entries = new LinkedHashMap<>();

    public Listing(List<StoredFile> listed) {
      for (StoredFile entry : listed) {
        entries.put(entry.name(), entry);
      }
    }

    /** In ascending order. */
    public Set<String> names() {
      return entries.keySet();
    }

    public Optional<StoredFile> get(String name) {
      return Optional.ofNullable(entries.get(name));
    }

    public boolean has(String name) {
      return entries.containsKey(name);
    }

    /** -1 for a missing file. */
    public long bytes(String name) {
      StoredFile entry = entries.get(name);
      return entry == null ? -1 : entry.bytes();
    }

    /** Empty for a missing file. */
    public String tag(String name) {
      StoredFile entry = entries.get(name);
      return entry == null ? "" : entry.tag();
    }

    /** 0 if there is none. */
    public long newestClaim() {
      long newest = 0;
      for (String name : names()) {
        newest = Math.max(newest, HudiPaths.claimNumber(name));
      }
      return newest;
    }

    /** The name of the last commit; empty if there is none. */
    public String newestCommit() {
      String newest = "";
      for (String name : names()) {
        if (name.endsWith(HudiPaths.COMMIT)) {
          newest = name;
        }
      }
      return newest;
    }
  }
}
