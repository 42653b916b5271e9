package dev.trifold.delta.writer;

import dev.trifold.model.Fingerprint;
import dev.trifold.spi.Eraser;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Cuts a Delta target's log, whose statistics and copies outlast the files that they came from. */
final class DeltaEraser implements Eraser {
  /** Each commit carries them all. */
  private static final int MAX_REMOVALS = 16;

  private final TargetLog log;
  private final LogUpkeep upkeep;

  /** What each commit says of the files that it removed. */
  private final Map<StoredFile, Optional<String>> removedBy = new ConcurrentHashMap<>();

  DeltaEraser(TargetLog log, LogUpkeep upkeep) {
    this.log = log;
    this.upkeep = upkeep;
  }

  /**
   * The history of the commit after a head. Where two removals become one, the earlier file decides
   * for both, so that erasure comes early and never late.
   */
  static CommitHeader.History historyWith(DeltaHead head, Optional<CommitHeader.Removal> removal) {
    CommitHeader.History before = head.header().orElseThrow().history();
    List<CommitHeader.Removal> removals = new ArrayList<>(kept(head));
    removal.ifPresent(removals::add);
    if (removals.size() > MAX_REMOVALS) {
      int first =
          IntStream.range(0, removals.size() - 1)
              .boxed()
              .min(
                  Comparator.comparingLong(
                      i ->
                          removals.get(i + 1).commit()
                              - (i == 0 ? 0 : removals.get(i - 1).commit())))
              .orElseThrow();
      CommitHeader.Removal later = removals.remove(first + 1);
      removals.set(
          first,
          new CommitHeader.Removal(removals.get(first).first(), later.commit(), later.version()));
    }
    return new CommitHeader.History(before.start(), before.floor(), before.erased(), removals);
  }

  private static List<CommitHeader.Removal> kept(DeltaHead head) {
    long oldest =
        head.listed().of(LogContents.Kind.COMMIT).keySet().stream().findFirst().orElse(0L);
    return head.header().orElseThrow().history().removals().stream()
        .filter(removal -> removal.commit() >= oldest)
        .toList();
  }

  /** A copy's name does not tell its source's, so one that a snapshot removed is erased at once. */
  @Override
  public List<Removal> removals() {
    DeltaHead head = log.listed();
    NavigableMap<Long, StoredFile> commits = head.listed().of(LogContents.Kind.COMMIT);
    removedBy.keySet().retainAll(Set.copyOf(commits.values()));
    return head.folder()
        .context()
        .ioExecutor()
        .map(
            kept(head),
            removal ->
                new Removal(
                    removal.version(),
                    commits.subMap(removal.first(), true, removal.commit(), true).values().stream()
                        .map(commit -> removedBy(commit, head.folder()))
                        .flatMap(Optional::stream)
                        .findFirst()
                        .filter(file -> !file.isEmpty())
                        .map(Location::parse),
                    Instant.EPOCH));
  }

  /** Empty if it removed none, and empty text if it knows the path of none. */
  private Optional<String> removedBy(StoredFile commit, DeltaFolder folder) {
    if (!removedBy.containsKey(commit)) {
      removedBy.put(
          commit,
          CommitHeader.read(folder, commit)
              .filter(
                  header ->
                      header.history().removals().stream()
                          .anyMatch(removal -> removal.commit() == LogContents.versionOf(commit)))
              .map(CommitHeader::removedFile));
    }
    return removedBy.getOrDefault(commit, Optional.empty());
  }

  /** The commit that removed a file names it, so the log starts after that one. */
  @Override
  public List<String> eraseBefore(long version) {
    CommitHeader header = log.header();
    long least =
        kept(log.head()).stream()
            .filter(removal -> removal.version() <= version)
            .mapToLong(removal -> removal.commit() + 1)
            .max()
            .orElse(0);
    if (least > header.history().floor()) {
      long floor = floorFor(least);
      List<CommitHeader.Removal> left =
          header.history().removals().stream()
              .filter(removal -> removal.commit() >= floor)
              .toList();
      log.commit(
          header.with(
              new CommitHeader.History(
                  header.history().start(), floor, header.history().erased(), left),
              header.withdrawnFor()),
          "ERASE");
      finish();
    }
    return List.of();
  }

  @Override
  public boolean holdsOtherThan(Predicate<Fingerprint> isLive) {
    return !log.files().all().map(HeldFile::source).allMatch(isLive);
  }

  @Override
  public List<String> eraseBase(Predicate<Fingerprint> isLive) {
    CommitHeader header = log.header();
    long version = log.head().version() + 1;
    var nothing =
        new CommitHeader.Contents(
            header.contents().id(),
            "",
            new DeltaLayout(DeltaLayout.Mapping.NONE, Map.of(), false),
            List.of(),
            0,
            0,
            0,
            "");
    log.commit(
        new CommitHeader(
            header.format(),
            header.table(),
            header.synced(),
            nothing,
            header.wishes(),
            new CommitHeader.History(version, version, true, List.of()),
            "",
            header.withdrawnFor()),
        "ERASE",
        Optional.of(DeltaActions.blankMetadata(header)),
        out -> {});
    finish();
    return List.of();
  }

  /**
   * The log must start with a checkpoint, which names every file. So that not each of a cleaner's
   * runs costs one, a large table starts at the next that it has, or else at its next commit.
   */
  private long floorFor(long least) {
    DeltaHead head = log.listed();
    return log.header().contents().files() <= head.folder().context().thresholds().filesLookedFor()
        ? least
        : Objects.requireNonNullElse(
            head.listed().of(LogContents.Kind.CHECKPOINT).ceilingKey(least), head.version() + 1);
  }

  private void finish() {
    log.confirm();
    upkeep.finish();
  }
}
