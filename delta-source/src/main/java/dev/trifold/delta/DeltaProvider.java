package dev.trifold.delta;

import dev.trifold.delta.catalog.CommitCatalog;
import dev.trifold.delta.log.LogListing;
import dev.trifold.delta.schema.OwnLog;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.math.BigInteger;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Delta Lake as a source. */
public final class DeltaProvider implements SourceProvider {
  private static final String LOG = "_delta_log";
  private static final Pattern COMMIT = Pattern.compile("0[0-9]{19}\\.json");
  private static final Pattern STAGED = Pattern.compile("0[0-9]{19}\\.[0-9a-fA-F-]{36}\\.json");
  private static final Pattern VERSIONED = Pattern.compile("[0-9]{20}\\..*(json|parquet)");

  private final CommitCatalog catalog;

  /** For tables whose log alone decides which commits they have. */
  public DeltaProvider() {
    this(CommitCatalog.NONE);
  }

  /** For one table, whose commits a catalog may decide. */
  public DeltaProvider(CommitCatalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public String title() {
    return "Delta";
  }

  @Override
  public String metadataFolder() {
    return LOG;
  }

  /** Tries two single files first, since a log may hold a great many. */
  @Override
  public boolean isTable(Storage storage, Location folder) {
    Location log = folder.resolve(LOG);
    Optional<Boolean> ours =
        OwnLog.wrote(storage, LogListing.commitOf(folder, 0))
            .or(() -> OwnLog.wrote(storage, log.resolve("_last_checkpoint")))
            .or(
                () ->
                    storage.list(log, "").stream()
                        .filter(file -> VERSIONED.matcher(file.name()).matches())
                        .reduce((earlier, later) -> later)
                        .map(newest -> OwnLog.wrote(storage, newest.location()).orElse(false)));
    return ours.equals(Optional.of(false));
  }

  @Override
  public boolean allows(TargetProvider.Descriptor target) {
    return !target.readAs().equals(name());
  }

  @Override
  public String cleanUp() {
    return "VACUUM";
  }

  @Override
  public String compaction() {
    return "Run REORG TABLE ... APPLY (PURGE)";
  }

  @Override
  public Source open(Location table, SyncContext context) {
    return new DeltaSource(table, context, catalog);
  }

  /** A staged commit counts, though with no version: its catalog may never ratify it. */
  @Override
  public boolean isCommit(String fileName) {
    return COMMIT.matcher(fileName).matches() || STAGED.matcher(fileName).matches();
  }

  @Override
  public Optional<Location> tableOf(Location file) {
    boolean isStaged =
        STAGED.matcher(file.name()).matches() && file.parent().name().equals("_staged_commits");
    return SourceProvider.super.tableOf(isStaged ? file.parent() : file);
  }

  @Override
  public OptionalLong versionOf(String fileName) {
    if (!COMMIT.matcher(fileName).matches()) {
      return OptionalLong.empty();
    }
    var digits = new BigInteger(fileName.substring(0, fileName.indexOf('.')));
    return OptionalLong.of(digits.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue());
  }

  @Override
  public long commitsBetween(long after, long through) {
    return Math.max(0, through - after);
  }

  /** VACUUM skips hidden folders, except two of its own and any that may be a partition's. */
  @Override
  public boolean cleansUp(String folderName) {
    return !SourceProvider.isHidden(folderName)
        || folderName.startsWith("_delta_index")
        || folderName.startsWith("_change_data")
        || folderName.contains("=");
  }
}
