package dev.trifold.hudi.mirror;

import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Deletes a mirror's copies of the files that the source has vacuumed. */
public final class MirrorEraser implements Eraser {
  private final MirrorTimeline timeline;
  private final HudiFolder hoodie;

  public MirrorEraser(MirrorTimeline timeline) {
    this.timeline = timeline;
    this.hoodie = timeline.hoodie();
  }

  @Override
  public List<Removal> removals() {
    return step().commits().stream()
        .filter(commit -> !commit.removed().isEmpty())
        .map(
            commit ->
                new Removal(
                    commit.version(),
                    Optional.of(CopyEntry.locate(commit.removed(), timeline.place().table())),
                    Instant.MAX))
        .toList();
  }

  /** The commits forget their removed files last, so that a crash leaves the work to be found. */
  @Override
  public List<String> eraseBefore(long version) {
    Instant now = hoodie.clock().instant();
    MirrorStep step = step();
    // After a log was rolled back, a version's number can stand for an earlier commit too.
    String through =
        step.commits().stream()
            .filter(commit -> commit.version() == version)
            .map(MirrorStep.Commit::instant)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    MirrorStep.Marks marks = step.marks();
    if (through.compareTo(marks.floor()) > 0) {
      timeline.advance(
          step.amended(
              step.keep(),
              new MirrorStep.Marks(marks.swept(), through, marks.closed()),
              MirrorStep.floored(step.commits(), through, now)));
    }
    new CopySweep(timeline, step(), now).run(Collections.max(List.of(through, marks.swept())));
    CopyFolders folders = timeline.folders();
    folders.forEach(
        folder -> hoodie.storage().deleteDrafts(folders.locate(folder.path()), Duration.ZERO));
    Optional<Set<String>> used =
        folders.deleteEmpty(step().partitions(), step().newest().instant(), this::isQuiet);
    if (used.isEmpty()) {
      return List.of();
    }
    MirrorStep swept = step();
    List<MirrorStep.Commit> commits =
        swept.commits().stream()
            .map(
                commit ->
                    commit.instant().compareTo(through) > 0
                        ? commit
                        : new MirrorStep.Commit(
                            withoutFolders(commit.file(), used.get()),
                            commit.version(),
                            commit.retires(),
                            "",
                            commit.madeAt(),
                            commit.flooredAt()))
            .toList();
    if (!commits.equals(swept.commits())) {
      timeline.advance(swept.amended(swept.keep(), swept.marks(), commits));
    }
    return List.of();
  }

  @Override
  public boolean holdsOtherThan(Predicate<Fingerprint> isLive) {
    return !copiesOtherThan(isLive).isEmpty();
  }

  @Override
  public List<String> eraseBase(Predicate<Fingerprint> isLive) {
    eraseBefore(step().newest().version());
    hoodie.storage().delete(copiesOtherThan(isLive));
    return List.of();
  }

  private List<Location> copiesOtherThan(Predicate<Fingerprint> isLive) {
    TargetPlace place = timeline.place();
    var stored = new FingerprintSet();
    timeline
        .folders()
        .forEach(
            folder ->
                folder
                    .files(CopyFolders::isOurs)
                    .forEach(file -> stored.add(Fingerprint.of(file.location()))));
    return timeline.reading(new CopyIndex(hoodie, step().contents().index())::all).stream()
        .filter(
            entry ->
                !isLive.test(Fingerprint.of(entry.sourceIn(place.table())))
                    && stored.contains(Fingerprint.of(place.folder().resolve(entry.path()))))
        .map(entry -> place.folder().resolve(entry.path()))
        .toList();
  }

  /**
   * A commit that stays names the folders in which it hid copies, and so their partition values.
   */
  private FileChecksum withoutFolders(FileChecksum commit, Set<String> used) {
    Location file = hoodie.paths().root().resolve(commit.name());
    Optional<StoredFile> seen = hoodie.storage().stat(file);
    if (seen.isEmpty() || !commit.name().endsWith(HudiPaths.COMMIT)) {
      return commit;
    }
    byte[] content = timeline.reading(() -> hoodie.storage().read(file));
    try {
      byte[] erased = MirrorCommitFile.withoutFolders(content, folder -> !used.contains(folder));
      if (!Arrays.equals(erased, content)
          && !hoodie.storage().replaceIfUnchanged(seen.get(), erased)) {
        throw HudiErrors.lostRace();
      }
      // A crash may have come between an earlier erasure and its step.
      return erased[erased.length - 1] == ' ' ? FileChecksum.of(commit.name(), erased) : commit;
    } catch (IOException e) {
      throw HudiErrors.damaged(file, e);
    }
  }

  private boolean isQuiet() {
    HudiFolder.Listing root = hoodie.listBookkeeping();
    return root.newestClaim() == step().number()
        && root.names().stream()
            .noneMatch(
                name ->
                    !HudiPaths.intentInstant(name).isEmpty()
                        && Intent.isLive(root.get(name).orElseThrow(), hoodie.clock().instant()));
  }

  private MirrorStep step() {
    return timeline.head().step().orElseThrow();
  }
}
