package dev.trifold.delta;

import dev.trifold.delta.catalog.CommitCatalog;
import dev.trifold.delta.kernel.KernelAudit;
import dev.trifold.delta.log.Bookmark;
import dev.trifold.delta.log.ListedLogFiles;
import dev.trifold.delta.log.LogFiles;
import dev.trifold.delta.log.LogListing;
import dev.trifold.delta.log.RatifiedLogFiles;
import dev.trifold.delta.log.RecentCommits;
import dev.trifold.delta.schema.ProtocolAndMetadata;
import dev.trifold.delta.schema.ProtocolAndMetadataCache;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Delta Lake table, as the Delta protocol defines it. */
final class DeltaSource implements Source {
  /** Of a larger commit, this much is read in vain. */
  private static final int GUESSED_COMMIT_BYTES = 256 << 10;

  private final Location table;
  private final Storage storage;
  private final SyncContext context;

  private final CommitCatalog catalog;
  private final ProtocolAndMetadataCache definitions = new ProtocolAndMetadataCache();

  /** The newest head at which the log was seen to need no catalog. */
  private volatile @Nullable Head withoutCatalog;

  DeltaSource(Location table, SyncContext context, CommitCatalog catalog) {

    this.catalog = catalog;
    this.table = table;
    this.storage = context.storage();
    this.context = context;
  }

  @Override
  public Location location() {
    return table;
  }

  @Override
  public Head poll(Optional<Head> lastSeen) {
    return headOf(list(logFiles(), lastSeen.map(Head::version)));
  }

  @Override
  public Head pollByName(Head lastSeen, boolean confirm) {
    LogFiles files = logFiles();
    // A commit that a catalog has ratified need not be in the folder yet.
    boolean unchanged = !(files instanceof RatifiedLogFiles) && isStillHead(lastSeen, confirm);
    return unchanged ? lastSeen : headOf(list(files, Optional.of(lastSeen.version())));
  }

  private boolean isStillHead(Head seen, boolean confirm) {
    List<Optional<StoredFile>> found =
        context
            .ioExecutor()
            .map(
                confirm ? List.of(seen.version() + 1, seen.version()) : List.of(seen.version() + 1),
                this::commit);
    return found.get(0).isEmpty()
        && (!confirm || found.get(1).filter(file -> file.tag().equals(seen.tag())).isPresent());
  }

  @Override
  public SourceLog open(Optional<Position> synced) {
    return openLog(synced);
  }

  @Override
  public SourceLog openForNext(Position synced) {
    Supplier<Optional<TaggedBytes>> next =
        context.ioExecutor().start(() -> startOfCommit(synced.version() + 1));
    DeltaLog log = openLog(Optional.of(synced));
    next.get().ifPresent(log::remember);
    return log;
  }

  /** A guess, so an error is left to the read that follows the listing. */
  private Optional<TaggedBytes> startOfCommit(long version) {
    try {
      return Optional.of(
          storage.readTagged(LogListing.commitOf(table, version), GUESSED_COMMIT_BYTES));
    } catch (TrifoldException e) {
      return Optional.empty();
    }
  }

  private DeltaLog openLog(Optional<Position> synced) {
    LogFiles files = logFiles();
    DeltaLog log = log(files, synced.map(Position::version));
    if (synced.isPresent()
        && log.head() <= synced.get().version()
        && !(files instanceof RatifiedLogFiles)) {
      // Throws if only the table's catalog can say whether the target is current, or ahead.
      definitions.of(Bookmark.definitionIn(synced.get().bookmark()));
    }
    return log;
  }

  @Override
  public TableState stateAt(Position position) {
    return definitionAt(position).stateAt(position);
  }

  @Override
  public Audit audit(long version) {
    LogFiles files = logFiles();
    Update ours = log(files, Optional.of(version)).snapshot(version, Detail.FILES);
    boolean managed =
        files instanceof RatifiedLogFiles
            && definitions
                .ratified()
                .of(Bookmark.definitionIn(ours.state().position().bookmark()))
                .catalogManaged();
    return KernelAudit.of(
        table, storage, ours, managed ? Optional.of((RatifiedLogFiles) files) : Optional.empty());
  }

  private Head headOf(LogListing listing) {
    StoredFile newest = listing.fileOf(listing.head());
    return new Head(
        listing.head(),
        newest.modified(),
        newest.tag(),
        RecentCommits.sumOfStamps(listing, context.thresholds().recentCommits()));
  }

  private Optional<StoredFile> commit(long version) {
    return storage.stat(LogListing.commitOf(table, version));
  }

  private ProtocolAndMetadata definitionAt(Position position) {
    return definitions.ratified().of(Bookmark.definitionIn(position.bookmark()));
  }

  private LogFiles logFiles() {
    var listed = new ListedLogFiles(storage, table);
    Optional<CommitCatalog.Ratified> ratified = catalog.ratified(() -> needsCatalog(listed));
    return ratified.isPresent() ? new RatifiedLogFiles(listed, table, ratified.get()) : listed;
  }

  /** The commit that hands a table to a catalog is always published, so the folder can tell. */
  private boolean needsCatalog(LogFiles published) {
    Head seen = withoutCatalog;
    if (seen != null && isStillHead(seen, true)) {
      return false;
    }
    LogListing listing = list(published, Optional.ofNullable(seen).map(Head::version));
    try {
      new DeltaLog(table, context, definitions, published, listing)
          .snapshot(listing.head(), Detail.FILES);
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.TRANSIENT) {
        throw e;
      }
      // A folder that cannot be read by itself may lack commits that only the catalog knows.
      return e.is(ErrorCode.CATALOG_MANAGED) || e.kind() != TrifoldException.Kind.UNSUPPORTED;
    }
    withoutCatalog = headOf(listing);
    return false;
  }

  private DeltaLog log(LogFiles files, Optional<Long> knownVersion) {
    return new DeltaLog(
        table,
        context,
        files instanceof RatifiedLogFiles ? definitions.ratified() : definitions,
        files,
        list(files, knownVersion));
  }

  private LogListing list(LogFiles logFiles, Optional<Long> knownVersion) {
    long known = knownVersion.orElseGet(() -> logFiles.lastCheckpoint().version());
    LogListing listing =
        logFiles.from(Math.max(0, known - context.thresholds().recentCommits() + 1));
    if (listing.isEmpty() && !listing.isWhole()) {
      listing = logFiles.from(0);
    }
    if (listing.isEmpty()) {
      throw notATable();
    }
    return listing;
  }

  private TrifoldException notATable() {
    if (storage.stat(table).isPresent()) {
      return TrifoldException.failed(
          ErrorCode.NOT_A_DELTA_TABLE,
          "This is a file, not a Delta table.",
          "Give the folder that holds _delta_log, or Iceberg's metadata, or .hoodie.");
    }
    if (storage.list(table, "").isEmpty()) {
      return TrifoldException.failed(
          ErrorCode.TABLE_MISSING, "The folder does not exist, or is empty.", "Check the path.");
    }
    return TrifoldException.failed(
        ErrorCode.NOT_A_DELTA_TABLE,
        "This is not a Delta table: it has no _delta_log folder with commits.",
        "Give the folder that holds _delta_log, or Iceberg's metadata, or .hoodie.");
  }
}
