package dev.trifold.iceberg.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.iceberg.folder.CommitAttempt;
import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.spi.CopyName;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The {@code vN.metadata.json} files and the hint. A commit is the put-if-absent of the next one.
 *
 * <p>A syncer that was paused can re-create a version that was cleaned up, and seem to win. Its
 * files never become the newest, since the version after a deleted one was taken before. So readers
 * are safe as long as the hint only moves to a version that a listing showed to be the newest, and
 * only from the hint that the same listing showed. It may also go from there to the versions that
 * were created on that one: no version is cleaned up before the hint has passed it.
 */
public final class MetadataVersions {
  private static final int HINT_ATTEMPTS = 3;

  /** What one listing shows. */
  private record Listing(NavigableMap<Long, StoredFile> versions, Optional<StoredFile> hint) {
    long newest() {
      return versions.isEmpty() ? 0 : versions.lastKey();
    }
  }

  private final IcebergFolder folder;
  private final Storage storage;

  /** The listing that the base came from, until a commit outdates it. */
  private Optional<Listing> fresh = Optional.empty();

  /** The hint as it was when the base was read, until the next settling. */
  private Optional<StoredFile> hintBefore = Optional.empty();

  private String hintTag = "";
  private long hinted;

  public MetadataVersions(IcebergFolder folder) {
    this.folder = folder;
    this.storage = folder.storage();
  }

  /** The N of a {@code vN.metadata.json}, or 0 for another name. */
  public static long versionOf(String name) {
    int dot = name.indexOf('.');
    if (!name.startsWith("v") || !name.endsWith(".metadata.json") || dot < 2 || dot > 18) {
      return 0;
    }
    try {
      return Math.max(0, Long.parseLong(name, 1, dot, 10));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** Finds the newest version. It is not read again if it is the known one. */
  public BaseVersion newest(BaseVersion known) {
    Listing listing = listIfOurs();
    fresh = Optional.of(listing);
    hintBefore = listing.hint();
    if (listing.versions().isEmpty()) {
      requireNoOtherTable(storage.list(folder.metadata(), ""), false);
      return BaseVersion.NONE;
    }
    StoredFile file = listing.versions().lastEntry().getValue();
    if (listing.newest() == known.version() && file.tag().equals(known.tag())) {
      return known;
    }
    try {
      MetadataJson metadata = folder.parse(file.location(), MetadataJson::parse);
      if (!metadata.isOurs()) {
        throw notOurs();
      }
      return new BaseVersion(
          listing.newest(), file.tag(), Optional.of(metadata), metadata.foreignChange());
    } catch (TrifoldException e) {
      if (e.kind() != Kind.DAMAGED_TARGET) {
        throw e;
      }
      requireNewest(listing.newest());
      if (storage.list(folder.metadata(), "").stream()
          .noneMatch(other -> CommitAttempt.behind(other.name()).isPresent())) {
        throw notOurs();
      }
      return new BaseVersion(listing.newest(), file.tag(), Optional.empty(), Optional.of(e));
    }
  }

  /**
   * Throws if the folder holds another table's metadata, as Databricks keeps it there. A catalog
   * names its files otherwise than we do.
   *
   * @param hasOurs if so, an engine that wrote to our table through a catalog has left such files
   *     too
   */
  public void requireNoOtherTable(List<StoredFile> inMetadata, boolean hasOurs) {
    Optional<StoredFile> other =
        inMetadata.stream()
            .filter(
                file ->
                    file.name().matches(".*\\.metadata\\.json(\\.gz)?")
                        && !file.name().startsWith(".")
                        && versionOf(file.name()) == 0)
            .max(Comparator.comparing(StoredFile::modified));
    if (other.isPresent()
        && !(hasOurs
            && new String(storage.read(other.get().location()), UTF_8)
                .contains("\"trifold.format\""))) {
      throw notOurs();
    }
  }

  public BaseVersion create(long version, MetadataJson metadata) {
    fresh = Optional.empty();
    if (!storage.createIfAbsent(folder.metadataFile(version), metadata.toJson(folder.metadata()))) {
      throw overtaken();
    }
    return new BaseVersion(version, "", Optional.of(metadata), Optional.empty());
  }

  public void requireNewest(long version) {
    if (list().newest() != version) {
      throw overtaken();
    }
  }

  /** Confirms that the base is the newest version, and points the hint at it. */
  public BaseVersion settle(BaseVersion base) {
    Optional<StoredFile> hint = hintBefore.filter(seen -> fresh.isEmpty());
    hintBefore = Optional.empty();
    if (hint.isPresent()) {
      Supplier<Listing> listing = folder.ioExecutor().start(this::list);
      if (storage.replaceIfUnchanged(hint.get(), hintOf(base.version()))) {
        hinted = base.version();
        hintTag = "";
        return confirmed(base, listing.get());
      }
    }
    for (int attempt = 1; ; attempt++) {
      boolean justCommitted = fresh.isEmpty() && attempt == 1;
      Listing listing = fresh.orElseGet(this::list);
      fresh = Optional.empty();
      BaseVersion confirmed = confirmed(base, listing);
      // A hint that trails is harmless: readers go on from it to the newest version.
      if (pointHint(listing, justCommitted) || attempt == HINT_ATTEMPTS) {
        return confirmed;
      }
    }
  }

  /** Costs one listing, and reads no file. */
  public Optional<StoredFile> newestFile() {
    return Optional.ofNullable(listIfOurs().versions().lastEntry()).map(Map.Entry::getValue);
  }

  /** A version that the hint is known to have reached. */
  public long hinted() {
    return hinted;
  }

  /** The file that a path-based reader opens: from the hint on, the last of an unbroken run. */
  public Location asReadersFindIt() {
    Listing listing = listIfOurs();
    long version =
        listing.hint().map(this::readHint).filter(number -> number > 0).orElse(listing.newest());
    if (!listing.versions().containsKey(version)) {
      throw IcebergFolder.missing(folder.metadataFile(version), null);
    }
    while (listing.versions().containsKey(version + 1)) {
      version++;
    }
    return folder.metadataFile(version);
  }

  /**
   * Deletes our files, if the table is ours, and leaves all others. The newest version goes last,
   * so that no older one shows.
   */
  public void deleteAll() {
    try {
      newest(BaseVersion.NONE);
    } catch (TrifoldException e) {
      if (!e.is(ErrorCode.NEWER_FORMAT)) {
        throw e;
      }
    }
    Listing listing = list();
    if (!listing.versions().isEmpty()) {
      List<Location> older =
          new ArrayList<>(
              listing.versions().headMap(listing.newest()).values().stream()
                  .map(StoredFile::location)
                  .toList());
      storage.delete(List.of(folder.hint()));
      storage.delete(older);
      storage.delete(List.of(listing.versions().lastEntry().getValue().location()));
    }
    storage.deleteNamed(folder.metadata(), MetadataVersions::isOurName);
    storage.deleteNamed(folder.deletes(), name -> CommitAttempt.behind(name).isPresent());
    storage.deleteNamed(folder.data(), name -> CopyName.parse(name).isPresent());
    folder
        .claim()
        .ifPresentOrElse(
            FolderClaim::release,
            () -> storage.deleteNamed(folder.root(), TargetPlace.FIRST_SYNC_MARK::equals));
    hinted = 0;
  }

  /**
   * Hadoop keeps a checksum beside a version or a hint that it wrote, and would hold ours to it.
   */
  private static boolean isOurName(String name) {
    if (name.startsWith(".") && name.endsWith(".crc") && name.length() > 5) {
      String checked = name.substring(1, name.length() - ".crc".length());
      return versionOf(checked) > 0 || checked.equals(IcebergFolder.HINT);
    }
    return CommitAttempt.behind(name).isPresent()
        || name.matches("published-v[0-9]+-.*|copies-v[0-9]+\\.bin")
        || name.equals(OldestFile.NAME)
        || name.equals(IcebergFolder.HINT);
  }

  private static BaseVersion confirmed(BaseVersion base, Listing listing) {
    if (listing.newest() != base.version()) {
      throw overtaken();
    }
    return new BaseVersion(
        base.version(),
        listing.versions().lastEntry().getValue().tag(),
        base.metadata(),
        base.fault());
  }

  private static byte[] hintOf(long version) {
    return Long.toString(version).getBytes(UTF_8);
  }

  private boolean pointHint(Listing listing, boolean justCommitted) {
    long version = listing.newest();
    byte[] text = hintOf(version);
    boolean pointed;
    if (listing.hint().isEmpty()) {
      pointed = storage.createIfAbsent(folder.hint(), text);
    } else if (!justCommitted
        && ((hinted == version && listing.hint().get().tag().equals(hintTag))
            || readHint(listing.hint().get()) == version)) {
      hintTag = listing.hint().get().tag();
      pointed = true;
    } else {
      pointed = storage.replaceIfUnchanged(listing.hint().get(), text);
    }
    hinted = pointed ? version : 0;
    return pointed;
  }

  private long readHint(StoredFile hint) {
    try {
      return Long.parseLong(new String(storage.read(hint.location()), UTF_8).replace("\n", ""));
    } catch (NumberFormatException e) {
      return 0;
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NOT_FOUND) {
        throw e;
      }
      return 0;
    }
  }

  /** The claim is read second, since it is made before any file that the listing can show. */
  private Listing listIfOurs() {
    Listing listing = list();
    folder.claim().ifPresent(FolderClaim::check);
    return listing;
  }

  /** Manifests sort before "v", so this listing stays small however many there are. */
  private Listing list() {
    NavigableMap<Long, StoredFile> versions = new TreeMap<>();
    Optional<StoredFile> hint = Optional.empty();
    for (StoredFile file : storage.list(folder.metadata(), "v")) {
      if (versionOf(file.name()) > 0) {
        versions.put(versionOf(file.name()), file);
      } else if (file.location().equals(folder.hint())) {
        hint = Optional.of(file);
      }
    }
    return new Listing(versions, hint);
  }

  private static TrifoldException overtaken() {
    return TrifoldException.conflict(
        "Another process keeps committing to the Iceberg table first.");
  }

  private TrifoldException notOurs() {
    return TrifoldException.failed(
        ErrorCode.FOREIGN_TABLE,
        folder.root().display() + " holds an Iceberg table that Trifold did not write.",
        Advice.of(
            "Leave it there, and sync with ",
            Fix.key("output"),
            ", which keeps Trifold's table in another folder."));
  }
}
