package dev.trifold.api;

import dev.trifold.sync.SyncResult;
import java.util.Optional;

/** How the sync of one target ended. It has the fields of {@code trifold sync --json}. */
public final class SyncReport extends Report {

  /** The outcome. */
  public enum Status {
    /** The target was brought up to the table's newest version. */
    SYNCED,
    /** It was there already, and nothing was written. */
    CURRENT,
    /** The format cannot express that version. The target stays at its last right one. */
    REFUSED,
    /** Something else went wrong. The target stays at its last right version. */
    FAILED
  }

  private final SyncResult result;
  private final boolean dryRun;

  @Internal
  public SyncReport(SyncResult result, boolean dryRun) {
    super(
        result.table(),
        result.target(),
        result.version(),
        result.sourceVersion(),
        result.error().or(result::catalogError),
        result.warnings());
    this.result = result;
    this.dryRun = dryRun;
  }

  /** The target's own. If only a catalog failed, that shows in {@link #code} alone. */
  public Status status() {
    return Status.valueOf(result.status().name());
  }

  /** What a reader opens: Iceberg's metadata file, or Hudi's table folder. */
  public Optional<String> metadata() {
    return result.synced().map(synced -> synced.metadata().display());
  }

  /** How many data files this sync copied. */
  public long filesCopied() {
    return result.copied().files();
  }

  /** The size of those copies. */
  public long bytesCopied() {
    return result.copied().bytes();
  }

  /** Whether readers of the target get an error, since it could not follow the table. */
  public boolean withdrawn() {
    return result.isWithdrawn();
  }

  @Internal
  public SyncResult detail() {
    return result;
  }

  @Override
  public String toJson() {
    return json(result.status().label())
        .metadata(result.synced())
        .error(error())
        .texts("warnings", warnings())
        .number("files_added", result.filesAdded())
        .number("files_removed", result.filesRemoved())
        .flag("dry_run", dryRun)
        .number("files_copied", filesCopied())
        .number("bytes_copied", bytesCopied())
        .flag("withdrawn", withdrawn())
        .toString();
  }

  @Override
  public String toString() {
    return describe(result.status().label());
  }
}
