package dev.trifold.delta.log;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.action.FilePaths;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.TableActions;
import dev.trifold.delta.log.LogListing.Checkpoint;
import dev.trifold.delta.schema.ProtocolAndMetadata;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The files that make up one version: the commits back to a checkpoint or to the start. */
public final class LogSegment {
  /**
   * Commits that were read to find the schema stay in memory, up to this much, for the pass over
   * their files.
   */
  private static final long MAX_KEPT_BYTES = 24L << 20;

  private final Location table;
  private final SyncContext context;
  private final Storage storage;
  private final ParallelCalls ioExecutor;
  private final List<JsonLogFile> commits;
  private final List<ActionFile> checkpoint = new ArrayList<>();
  private final TableActions tableActions = new TableActions();
  private long firstCommit;

  private LogSegment(Location table, SyncContext context, List<StoredFile> commitsNewestFirst) {
    this.table = table;
    this.context = context;
    this.storage = context.storage();
    this.ioExecutor = context.ioExecutor();
    this.commits = commitsNewestFirst.stream().map(file -> new JsonLogFile(context, file)).toList();
  }

  /**
   * Finds a way to a version within a listing.
   *
   * @param damaged checkpoints that could not be read; these are passed over, and new ones are
   *     added
   */
  public static Optional<LogSegment> find(
      Location table,
      SyncContext context,
      LogListing listing,
      long version,
      Supplier<LastCheckpoint> hint,
      Map<Location, TrifoldException> damaged) {
    for (int i = listing.checkpoints().size() - 1; i >= 0; i--) {
      Checkpoint checkpoint = listing.checkpoints().get(i);
      Location name = checkpoint.parts().get(0).location();
      if (checkpoint.version() > version || damaged.containsKey(name)) {
        continue;
      }
      Optional<LogSegment> segment =
          listing
              .commitsBetween(checkpoint.version(), version)
              .map(files -> new LogSegment(table, context, files));
      if (segment.isPresent()) {
        TableActions older;
        try {
          older = segment.get().open(checkpoint);
          hint.get().requireAgreement(checkpoint, segment.get().checkpoint);
          segment.get().firstCommit = checkpoint.version() + 1;
        } catch (TrifoldException e) {
          if (e.kind() != TrifoldException.Kind.NOT_FOUND && !e.is(ErrorCode.LOG_DAMAGED)) {
            throw e;
          }
          damaged.put(
              name,
              e.is(ErrorCode.LOG_DAMAGED)
                  ? e
                  : LogErrors.inLog(
                      "a file of checkpoint " + checkpoint.version() + " is missing", e));
          continue;
        }
        return Optional.of(segment.get().define(older));
      }
    }
    return listing
        .commitsBetween(-1, version)
        .map(files -> new LogSegment(table, context, files).define(new TableActions()));
  }

  /** The version after its checkpoint, or 0. */
  public long firstCommit() {
    return firstCommit;
  }

  public String tableId() {
    return requireNonNull(tableActions.metadata).path("id").asText();
  }

  public String definitionText() {
    return ProtocolAndMetadata.textOf(
        requireNonNull(tableActions.protocol), requireNonNull(tableActions.metadata));
  }

  /** This file, if it is the segment's newest commit. */
  public Optional<JsonLogFile> commit(StoredFile file) {
    return commits.stream()
        .limit(1)
        .filter(commit -> commit.file().name().equals(file.name()))
        .findFirst();
  }

  /** The commits and then the checkpoint's files, each fetched ahead of its turn. */
  public Iterator<LiveFiles.Part> newestFirst(Detail detail) {
    List<ActionFile> files = new ArrayList<>(commits);
    files.addAll(checkpoint);
    Set<ActionFile> inCheckpoint = new HashSet<>(checkpoint);
    return ioExecutor.ahead(
        files,
        file -> {
          ActionFile loaded = file.load();
          return new LiveFiles.Part(() -> loaded.fileActions(detail), inCheckpoint.contains(file));
        });
  }

  /** Reads every part's table actions, which also shows that each of them opens. */
  private TableActions open(Checkpoint found) {
    List<ActionFile> parts =
        found.parts().stream()
            .map(
                part ->
                    part.name().endsWith(".json")
                        ? new JsonLogFile(context, part)
                        : (ActionFile) new ParquetLogFile(storage, part))
            .toList();
    var whole = new TableActions();
    List<ParquetLogFile> sidecars = new ArrayList<>();
    for (TableActions part : ioExecutor.map(parts, ActionFile::tableActions)) {
      whole.fillFrom(part);
      for (JsonNode sidecar : part.sidecars) {
        Location location =
            FilePaths.resolve(
                LogListing.folderOf(table).resolve("_sidecars"), sidecar.path("path").asText());
        sidecars.add(new ParquetLogFile(storage, location, sidecar.path("sizeInBytes").asLong()));
      }
    }
    if (!whole.isComplete()) {
      throw LogErrors.inLog(
          "checkpoint " + found.version() + " has no " + whole.lacking() + " action");
    }
    ioExecutor.ahead(sidecars, ParquetLogFile::checkFooter).forEachRemaining(opened -> {});
    checkpoint.addAll(parts);
    checkpoint.addAll(sidecars);
    return whole;
  }

  private LogSegment define(TableActions ofCheckpoint) {
    long kept = 0;
    for (Iterator<JsonLogFile> files = ioExecutor.ahead(commits, JsonLogFile::load);
        files.hasNext() && !tableActions.isComplete(); ) {
      JsonLogFile commit = files.next();
      tableActions.fillFrom(commit.tableActions());
      kept += commit.loadedBytes();
      if (kept > MAX_KEPT_BYTES) {
        commit.release();
      }
    }
    tableActions.fillFrom(ofCheckpoint);
    if (!tableActions.isComplete()) {
      throw LogErrors.inLog("it has no " + tableActions.lacking() + " action");
    }
    return this;
  }
}
