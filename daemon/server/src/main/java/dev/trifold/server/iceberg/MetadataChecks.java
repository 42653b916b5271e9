package dev.trifold.server.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.TableState;
import dev.trifold.readers.Finding;
import dev.trifold.server.http.HttpError;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.TableRunner;
import dev.trifold.server.schedule.TargetView;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the metadata file that a table's readers may be given: the newest, if Trifold wrote it and
 * no one changed its rows. A file that this daemon's syncs know is taken unread. Any other is
 * parsed once, however many readers ask for it.
 */
final class MetadataChecks {
  /** Of larger files, one store has only one parsed at a time. */
  private static final long MAX_SMALL_BYTES = 256 << 10;

  private static final long MAX_CACHED_BYTES = 16 << 20;

  private static final Set<String> NOT_OURS =
      Stream.of(
              ErrorCode.FOREIGN_TABLE,
              ErrorCode.FOREIGN_COMMIT,
              ErrorCode.TARGET_DAMAGED,
              ErrorCode.NEWER_FORMAT,
              ErrorCode.ICEBERG_DOWNGRADE)
          .map(ErrorCode::label)
          .collect(Collectors.toUnmodifiableSet());

  /** The verdict on one file. */
  record Checked(StoredFile file, Optional<Parsed> parsed, Optional<TrifoldException> fault) {
    boolean isAbout(StoredFile other) {
      return file.location().equals(other.location()) && file.tag().equals(other.tag());
    }
  }

  /**
   * What only a parse tells.
   *
   * @param misread the faults that give a reader wrong rows from the newest snapshot
   * @param misreadBefore the same for each earlier snapshot that has any, by its id
   */
  record Parsed(
      TargetCommit held, List<Finding> misread, Map<String, List<Finding>> misreadBefore) {}

  private static final class LastCheck {
    private final SharedQuestion<Optional<StoredFile>> newestFile = new SharedQuestion<>();
    private volatile @Nullable Checked checked;

    Optional<Checked> get() {
      return Optional.ofNullable(checked);
    }
  }

  private final Map<TableRunner, LastCheck> lastChecks =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Cache<List<Object>, byte[]> contents =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_BYTES)
          .<List<Object>, byte[]>weigher((file, content) -> content.length)
          .build();
  private final Map<Object, Object> storeLocks = new ConcurrentHashMap<>();

  /** Why the daemon's syncs take the target for someone else's or for damaged, if they do. */
  static Optional<ErrorRecord> doubtAbout(IcebergTable table) {
    return table.view().flatMap(TargetView::error).filter(e -> NOT_OURS.contains(e.code()));
  }

  /**
   * Empty if the table has no metadata. Throws if it may not be served.
   *
   * @param parsed whether the caller needs what only a parse tells
   */
  Optional<Checked> newest(IcebergTable table, boolean parsed) {
    return newest(table, parsed, Optional.empty());
  }

  /**
   * For a reader who waited for the daemon's sync, which has just found its own file the newest.
   */
  Optional<Checked> justSynced(IcebergTable table, boolean parsed) {
    return newest(
        table,
        parsed,
        table.view().flatMap(TargetView::metadata).flatMap(file -> fetch(table, file)));
  }

  private Optional<Checked> newest(IcebergTable table, boolean parsed, Optional<StoredFile> known) {
    LastCheck last = lastChecks.computeIfAbsent(table.runner(), runner -> new LastCheck());
    Optional<Checked> newest =
        known
            .or(() -> last.newestFile.ask(table::newestFile))
            .flatMap(file -> check(table, last, file, parsed));
    Optional<TrifoldException> fault = newest.flatMap(Checked::fault);
    if (fault.isPresent()) {
      throw new HttpError(HttpError.NOT_RETRIED, fault.get());
    }
    return newest;
  }

  /** A small file is read once for all its readers. Its tag tells it from another of its name. */
  InputStream open(IcebergTable table, StoredFile file) {
    if (file.bytes() > MAX_SMALL_BYTES) {
      return table.storage().open(file.location());
    }
    byte[] content = contents.getIfPresent(keyOf(file));
    if (content == null) {
      content = table.storage().read(file.location());
      contents.put(keyOf(file), content);
    }
    return new ByteArrayInputStream(content);
  }

  /** Gets a small file and its tag in one request. */
  private Optional<StoredFile> fetch(IcebergTable table, Location location) {
    TaggedBytes read = table.storage().readTagged(location, (int) MAX_SMALL_BYTES);
    if (read.tag().isEmpty() || read.bytes().length == MAX_SMALL_BYTES) {
      return Optional.empty();
    }
    var file = new StoredFile(location, read.bytes().length, Instant.EPOCH, read.tag(), false);
    contents.put(keyOf(file), read.bytes());
    return Optional.of(file);
  }

  private static List<Object> keyOf(StoredFile file) {
    return List.of(file.location(), file.tag());
  }

  private Optional<Checked> check(
      IcebergTable table, LastCheck last, StoredFile file, boolean parsed) {
    Optional<Checked> known = recall(table, last, file, parsed);
    if (known.isPresent()) {
      return known;
    }
    synchronized (last) {
      // While this thread waited, another may have checked this file or a newer one.
      Optional<StoredFile> newest =
          recall(table, last, file, parsed).map(Checked::file).or(table::newestFile);
      Optional<Checked> checked =
          newest.flatMap(found -> recall(table, last, found, parsed).or(() -> parse(table, found)));
      last.checked = checked.orElse(null);
      return checked;
    }
  }

  private static Optional<Checked> recall(
      IcebergTable table, LastCheck last, StoredFile file, boolean parsed) {
    Optional<Checked> namesake =
        last.get().filter(c -> c.file().location().equals(file.location()));
    if (namesake.isPresent()) {
      // A table that was started again uses its file names again.
      return namesake
          .filter(checked -> checked.isAbout(file))
          .filter(c -> !parsed || c.parsed().isPresent() || c.fault().isPresent());
    }
    if (parsed || doubtAbout(table).isPresent()) {
      return Optional.empty();
    }
    var unread = new Checked(file, Optional.empty(), Optional.empty());
    Optional<TargetView> view = table.view();
    if (view.flatMap(TargetView::metadata).equals(Optional.of(file.location()))) {
      last.checked = unread;
      return Optional.of(unread);
    }
    // A sync names its files only when it ends, and fails at once on one that is not ours.
    return view.filter(own -> own.version().isPresent() && own.filesSoFar().isPresent())
        .map(syncing -> unread);
  }

  private Optional<Checked> parse(IcebergTable table, StoredFile file) {
    try {
      return file.bytes() <= MAX_SMALL_BYTES ? read(table, file) : readAlone(table, file);
    } catch (TrifoldException e) {
      if (!NOT_OURS.contains(e.code())) {
        throw e;
      }
      return Optional.of(new Checked(file, Optional.empty(), Optional.of(e)));
    }
  }

  private static Optional<Checked> read(IcebergTable table, StoredFile file) {
    Target target = table.target().open();
    var explaining = (Explaining) target;
    return target
        .current()
        .map(
            held -> {
              TableState state = table.runner().job().source().stateAt(held.position());
              Map<String, List<Finding>> before =
                  new HashMap<>(explaining.readerFaultsInHistory(state));
              before
                  .values()
                  .removeIf(findings -> findings.stream().noneMatch(Finding::givesWrongRows));
              var parsed =
                  new Parsed(
                      held,
                      explaining.readerFaults(state).stream()
                          .filter(Finding::givesWrongRows)
                          .toList(),
                      before);
              return new Checked(
                  held.metadata().equals(file.location()) ? file : table.stat(held.metadata()),
                  Optional.of(parsed),
                  Optional.empty());
            });
  }

  private Optional<Checked> readAlone(IcebergTable table, StoredFile file) {
    synchronized (storeLocks.computeIfAbsent(table.store(), store -> new Object())) {
      return read(table, file);
    }
  }
}
