package dev.trifold.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Watches one target as its readers do: from its first commit on it equals a Delta version, and
 * never an earlier one than before. It is read again only if something that readers use has
 * changed.
 */
final class Readers implements InterceptedStorage.Interceptor {
  private final Storage storage;
  private final DeltaWriter writer;
  private final Format format;
  private final Location folder;
  private final SyncContext context;
  private final Map<Location, Optional<StoredFile>> filesRead = new HashMap<>();
  private List<StoredFile> lastEntryPoints = List.of();
  private long version = -1;
  private final boolean mayBeWithdrawn;
  private boolean withdrawn;

  Readers(Storage storage, DeltaWriter writer, Format format) {
    this(storage, writer, format, false);
  }

  Readers(Storage storage, DeltaWriter writer, Format format, boolean mayBeWithdrawn) {
    this.mayBeWithdrawn = mayBeWithdrawn;
    this.storage = storage;
    this.writer = writer;
    this.format = format;
    this.folder = Folders.of(writer.location(), format);
    this.context =
        new SyncContext(
            new InterceptedStorage(storage, this), ParallelCalls.NONE, Clock.systemUTC());
  }

  TargetRef target() {
    return TargetRef.in(writer.location(), format.provider(), TargetSettings.REMEMBERED, context);
  }

  boolean getAnError() {
    check();
    return withdrawn;
  }

  /** Returns the version that readers last saw, or -1 before the first commit. */
  long check() {
    if (version < 0 && !Folders.holdsATable(storage, writer.location(), format)) {
      return version;
    }
    List<StoredFile> entryPoints =
        format == Format.ICEBERG ? icebergEntryPoint() : listedEntryPoints();
    if (!entryPoints.isEmpty()
        && entryPoints.equals(lastEntryPoints)
        && filesRead.entrySet().stream()
            .allMatch(file -> storage.stat(file.getKey()).equals(file.getValue()))) {
      return version;
    }
    filesRead.clear();
    long seen = version;
    try {
      seen = writer.check(target());
      withdrawn = false;
    } catch (TrifoldException e) {
      // A Delta log that starts anew gives an error for a moment.
      boolean restarts = format == Format.DELTA && e.getMessage().contains("being rebuilt");
      if (!restarts && !(mayBeWithdrawn && e.is(ErrorCode.TARGET_WITHDRAWN))) {
        throw e;
      }
      withdrawn = true;
    }
    if (seen < version) {
      throw new AssertionError(
          format.label() + " went back from version " + version + " to " + seen);
    }
    lastEntryPoints = entryPoints;
    version = seen;
    return version;
  }

  @Override
  public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
    Location file = locations.iterator().next();
    if (call == Call.READ && !file.name().equals("version-hint.text")) {
      filesRead.put(file, storage.stat(file));
    }
    return proceed.get();
  }

  /** The metadata file that the hint leads to; none if there is no hint, or it leads nowhere. */
  private List<StoredFile> icebergEntryPoint() {
    Location hint = folder.resolve("metadata/version-hint.text");
    List<StoredFile> last = List.of();
    if (storage.stat(hint).isPresent()) {
      for (long next = Long.parseLong(new String(storage.read(hint), UTF_8)); ; next++) {
        Optional<StoredFile> file =
            storage.stat(folder.resolve("metadata/v" + next + ".metadata.json"));
        if (file.isEmpty()) {
          break;
        }
        last = List.of(file.get());
      }
    }
    return last;
  }

  /**
   * Hudi's and Delta's readers go by listings, in which they ignore only our claims and intents.
   */
  private List<StoredFile> listedEntryPoints() {
    return Folders.filesBelow(storage, folder).stream()
        .filter(file -> !file.name().startsWith("trifold-"))
        .toList();
  }
}
