package dev.trifold.delta.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.trifold.delta.schema.OwnLog;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.readers.Reader;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.RangeReader;
import dev.trifold.storage.StoredFile;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What each commit's first line says, so that the newest commit alone tells where the target
 * stands. Its JSON is a stored format.
 *
 * @param table the source's location, to which the paths lead
 * @param removedFile one of the source's files that this very commit removed, or empty. No later
 *     commit names it, since a path may hold a value that is to be erased.
 * @param withdrawnFor the code of the cause, or empty
 */
record CommitHeader(
    int format,
    String table,
    Synced synced,
    Contents contents,
    Wishes wishes,
    History history,
    String removedFile,
    String withdrawnFor) {
  static final int FORMAT = 1;
  static final JsonMapper JSON = new JsonMapper();

  /** A {@link Position}. */
  record Synced(
      String tableId,
      long version,
      String time,
      String bookmark,
      boolean footersRead,
      String leftOut,
      boolean nullPartition) {
    static Synced of(Position at) {
      return new Synced(
          at.tableId(),
          at.version(),
          at.time().toString(),
          at.bookmark(),
          at.footersRead(),
          at.leftOut(),
          at.nullPartition());
    }
  }

  /**
   * What the version holds.
   *
   * @param definition a digest of the metadata action
   * @param features those of the protocol that readers need
   * @param ownFiles how many of the files are copies, or have a deletion vector
   * @param leftOut see {@link LeftOutColumns}, by the names in the files
   */
  record Contents(
      String id,
      String definition,
      DeltaLayout layout,
      List<String> features,
      long files,
      long bytes,
      long ownFiles,
      String leftOut) {
    boolean hasVectors() {
      return features.contains(DeltaActions.VECTORS);
    }
  }

  /** The settings that are remembered. */
  record Wishes(Rewrite rewrite, Set<Reader> readers, int keep, long keepMillis) {
    static final Wishes DEFAULT =
        new Wishes(Rewrite.NEVER, Reader.DEFAULT, TargetSettings.DEFAULT_KEEP_SNAPSHOTS, 0);

    Wishes with(TargetSettings asked) {
      return new Wishes(
          asked.rewrite().orElse(rewrite),
          asked.readers().orElse(readers),
          asked.keepSnapshots().orElse(keep),
          asked.keepFor().map(Duration::toMillis).orElse(keepMillis));
    }

    boolean shapeFilesLike(Wishes other) {
      return rewrite == other.rewrite && readers.equals(other.readers);
    }
  }

  /**
   * How far back the log goes.
   *
   * @param start the version that adds every file, and rests on no earlier one
   * @param floor nothing of an earlier version may stay
   * @param erased the files were taken out, so that only a repair can follow
   */
  record History(long start, long floor, boolean erased, List<Removal> removals) {}

  /**
   * The commits from {@code first} to {@code commit}, which holds this source version, removed
   * files.
   */
  record Removal(long first, long commit, long version) {}

  Position position() {
    return new Position(
        synced.tableId,
        synced.version,
        Instant.parse(synced.time),
        synced.bookmark,
        synced.footersRead,
        synced.leftOut,
        synced.nullPartition);
  }

  Optional<String> withdrawal() {
    return Optional.of(withdrawnFor).filter(code -> !code.isEmpty());
  }

  /**
   * Whether its commit starts the log anew. It removes none of the earlier files, so readers get an
   * error until a checkpoint hides those, and the next commit lets them in.
   */
  boolean restartsAt(long version) {
    return version > 0 && history.start == version;
  }

  CommitHeader with(History other, String otherWithdrawal) {
    return new CommitHeader(format, table, synced, contents, wishes, other, "", otherWithdrawal);
  }

  /** Empty if the commit is another writer's. */
  static Optional<CommitHeader> read(DeltaFolder folder, StoredFile commit) {
    return folder.reading(
        () -> {
          try (var lines =
              new BufferedReader(
                  new InputStreamReader(
                      new RangeReader(
                          folder.storage(), commit.location(), commit.bytes(), 64 << 10),
                      UTF_8))) {
            String first = Objects.requireNonNullElse(lines.readLine(), "");
            if (!first.startsWith(OwnLog.COMMIT_START)) {
              return Optional.empty();
            }
            JsonNode header = JSON.readTree(first).path("commitInfo").path("trifold");
            if (header.path("format").asInt() > FORMAT) {
              throw TrifoldException.failed(
                  ErrorCode.NEWER_FORMAT,
                  "A newer Trifold wrote the Delta log in " + folder.root().display() + ".",
                  "Upgrade Trifold.");
            }
            return Optional.of(JSON.treeToValue(header, CommitHeader.class));
          }
        });
  }
}
