package dev.trifold.delta.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trifold.delta.schema.OwnLog;
import dev.trifold.delta.writer.LogContents.Kind;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes checkpoints, and deletes what no kept version needs. Each step may be repeated by any
 * process.
 */
final class LogUpkeep {
  private static final int FEWEST_COMMITS_BETWEEN_CHECKPOINTS = 10;
  private static final int MOST_COMMITS_BETWEEN_CHECKPOINTS = 100;

  /** A checkpoint names every file, so a large table gets one less often. */
  private static final int FILES_FOR_EACH_COMMIT = 1000;

  private final TargetLog log;

  LogUpkeep(TargetLog log) {
    this.log = log;
  }

  /** Takes a confirmed head. Carries out what its header demands, and ends a restart. */
  void finish() {
    DeltaHead head = log.head();
    if (head.header().isEmpty() || head.fault().isPresent()) {
      return;
    }
    CommitHeader header = log.header();
    long floor = header.history().floor();
    if (!log.settings().dryRun()) {
      if (floor > 0 && (head.isRestarting() || !head.listed().before(floor).isEmpty())) {
        // With no commit at the floor, the log was cleaned past it, and only a late writer's files
        // are left.
        if (head.listed().of(Kind.COMMIT).containsKey(floor)) {
          checkpoint(floor);
        }
        hint(0);
        cutAt(floor);
      }
      hint(0);
    }
    if (head.isRestarting()) {
      log.commit(header.with(header.history(), header.withdrawnFor()), "REBUILD");
    }
  }

  void maintain() {
    DeltaHead head = log.listed();
    if (log.settings().dryRun() || head.header().isEmpty()) {
      return;
    }
    if (isCheckpointDue(head)) {
      index();
      checkpoint(head.version());
    }
    Instant now = head.folder().context().clock().instant();
    Instant readUntil = now.minus(log.settings().readerGrace());
    Instant keptSince = now.minusMillis(log.wishes().keepMillis());
    LogContents listed = log.listed().listed();
    listed
        .of(Kind.CHECKPOINT)
        .headMap(head.version() - log.wishes().keep() + 1, true)
        .descendingKeySet()
        .stream()
        .filter(
            version ->
                Optional.ofNullable(listed.of(Kind.COMMIT).get(version))
                    .filter(commit -> !commit.modified().isAfter(readUntil))
                    .filter(
                        commit ->
                            !commit.modified().isAfter(keptSince)
                                || head.version() - version >= TargetSettings.MAX_KEPT_BY_TIME)
                    .isPresent())
        .findFirst()
        .filter(version -> !listed.before(version).isEmpty())
        .ifPresent(this::cutAt);
  }

  private boolean isCheckpointDue(DeltaHead head) {
    List<StoredFile> segment = head.segment(Kind.CHECKPOINT, head.version());
    Map<Boolean, LongSummaryStatistics> sizes =
        segment.stream()
            .collect(
                Collectors.partitioningBy(
                    LogContents::isCommit, Collectors.summarizingLong(StoredFile::bytes)));
    LongSummaryStatistics commits = requireNonNull(sizes.get(true));
    long interval =
        Math.max(
            FEWEST_COMMITS_BETWEEN_CHECKPOINTS,
            Math.min(
                MOST_COMMITS_BETWEEN_CHECKPOINTS,
                log.header().contents().files() / FILES_FOR_EACH_COMMIT));
    return commits.getCount() >= interval
        || commits.getSum()
            > Math.max(
                head.folder().context().thresholds().loadedLogBytes(),
                requireNonNull(sizes.get(false)).getSum() / 4);
  }

  private void checkpoint(long version) {
    DeltaHead head = log.head();
    if (!head.listed().of(Kind.CHECKPOINT).containsKey(version)) {
      long actions =
          new LogReplay(head, version)
              .writeCheckpoint(head.folder().fileOf(version, Kind.CHECKPOINT));
      log.confirm();
      hint(actions);
    }
  }

  /** Writes the head's, and deletes the earlier ones. */
  private void index() {
    DeltaHead head = log.head();
    DeltaFolder folder = head.folder();
    if (!head.listed().of(Kind.INDEX).containsKey(head.version())) {
      HeldFiles files = log.files();
      byte[] index = folder.reading(() -> files.encode(log.header().contents().files()));
      folder.storage().write(folder.fileOf(head.version(), Kind.INDEX), index);
      log.remember(new HeldFiles(folder.reading(() -> FileIndex.parse(index))));
    }
    folder
        .storage()
        .delete(
            head.listed().of(Kind.INDEX).headMap(head.version()).values().stream()
                .map(StoredFile::location)
                .toList());
  }

  /**
   * Some readers find a checkpoint only by this file. A write that comes late fails.
   *
   * @param actions of the newest checkpoint; 0 if unknown
   */
  private void hint(long actions) {
    DeltaHead head = log.head();
    Storage storage = head.folder().storage();
    Optional<StoredFile> seen = head.listed().hint();
    Map.Entry<Long, StoredFile> newest = head.listed().of(Kind.CHECKPOINT).lastEntry();
    if (newest == null) {
      storage.delete(seen.stream().map(StoredFile::location).toList());
      return;
    }
    String start = OwnLog.HINT_START + "\"version\":" + newest.getKey() + ",";
    if (seen.isPresent()
        && new String(head.folder().reading(() -> storage.read(seen.get().location())), UTF_8)
            .startsWith(start)) {
      return;
    }
    long size = actions > 0 ? actions : log.header().contents().files() + 2;
    byte[] content = (start + "\"size\":" + size + "}\n").getBytes(UTF_8);
    if (!(seen.isPresent()
        ? storage.replaceIfUnchanged(seen.get(), content)
        : storage.createIfAbsent(head.folder().log().resolve(DeltaFolder.HINT), content))) {
      throw DeltaHead.lostRace();
    }
    log.confirm();
  }

  /** The log's files go last, so that they show if this was cut short. */
  private void cutAt(long version) {
    DeltaHead head = log.listed();
    DeltaFolder folder = head.folder();
    if (head.listed().of(Kind.INDEX).ceilingKey(version) == null) {
      index();
    }
    Set<Location> unneeded =
        new HashSet<>(
            OwnFiles.in(folder, head.version()).stream().map(StoredFile::location).toList());
    if (!unneeded.isEmpty()) {
      log.files().all().flatMap(file -> file.ownFiles(folder)).forEach(unneeded::remove);
    }
    for (StoredFile commit : head.listed().of(Kind.COMMIT).tailMap(version, false).values()) {
      if (!unneeded.isEmpty()) {
        HeldFiles.forEachAction(
            commit, folder, (file, isAdd) -> file.ownFiles(folder).forEach(unneeded::remove));
      }
    }
    folder.storage().delete(unneeded);
    folder
        .storage()
        .delete(head.listed().before(version).stream().map(StoredFile::location).toList());
    log.confirm();
  }
}
