package dev.trifold.hudi.mirror;

import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.model.FingerprintSet;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Deletes the copies that no query needs, and then archives commits. The order matters: a copy that
 * outlived the commit that hid it, or whose instant fell off the timeline, would be rows.
 *
 * <p>All that it deletes is dead for good, so it may be cut short or delayed at any call.
 */
final class CopySweep {
  private final MirrorTimeline timeline;
  private final HudiFolder hoodie;
  private final MirrorStep step;
  private final Instant now;

  CopySweep(MirrorTimeline timeline, MirrorStep step, Instant now) {
    this.timeline = timeline;
    this.hoodie = timeline.hoodie();
    this.step = step;
    this.now = now;
  }

  /**
   * Keeps the copies that the given commit or a later one shows.
   *
   * @return a live copy that is not there, if any
   */
  Optional<Location> run(String through) {
    // Listed before the copies: a writer with no live intent here has made its last write.
    HudiFolder.Listing root = hoodie.listRoot();
    if (root.newestClaim() != step.number()) {
      throw HudiErrors.lostRace();
    }
    Optional<Location> lost = deleteCopies(through, root);
    String start = archive(root, through);
    deleteBookkeeping(root);
    List<MirrorStep.Commit> left =
        step.commits().stream().filter(commit -> commit.instant().compareTo(start) >= 0).toList();
    var marks = new MirrorStep.Marks(through, step.marks().floor(), step.marks().closed());
    if (!marks.equals(step.marks()) || left.size() < step.commits().size()) {
      timeline.advance(step.amended(step.keep(), marks, left));
    }
    return lost;
  }

  private Optional<Location> deleteCopies(String through, HudiFolder.Listing root) {
    List<CopyEntry> live = timeline.reading(new CopyIndex(hoodie, step.contents().index())::all);
    var needed = new FingerprintSet();
    live.forEach(entry -> needed.add(entry.fileGroup().fingerprint()));
    Set<String> losing = new TreeSet<>();
    timeline.reading(() -> readHidden(through, needed, losing));
    Map<String, List<CopyEntry>> byFolder =
        live.stream()
            .collect(Collectors.groupingBy(CopyEntry::folder, HashMap::new, Collectors.toList()));
    List<Location> dead = new ArrayList<>();
    List<CopyEntry> lost = new ArrayList<>();
    Consumer<CopyFolders.Folder> examine =
        folder -> {
          folder
              .files(
                  name ->
                      BaseFileName.parse(name)
                          .filter(copy -> isDead(folder.path(), copy, needed))
                          .isPresent())
              .forEach(file -> dead.add(file.location()));
          byFolder.getOrDefault(folder.path(), List.of()).stream()
              .filter(entry -> !folder.listing().has(entry.fileName()))
              .forEach(lost::add);
        };
    if (mayHaveStrays(root)) {
      timeline.folders().forEach(examine);
    } else {
      timeline.folders().forEachOf(List.copyOf(losing), examine);
    }
    delete(dead);
    hoodie.storage().deleteDrafts(hoodie.paths().table(), Duration.ofHours(1));
    return lost.stream().findAny().map(entry -> hoodie.paths().table().resolve(entry.path()));
  }

  /** Whether dead copies may lie in other folders than those in which a commit hid some. */
  private boolean mayHaveStrays(HudiFolder.Listing root) {
    return step.partitions().isFlat()
        || step.commits().stream().anyMatch(commit -> !isOnTheTimeline(commit))
        || root.names().stream()
            .anyMatch(
                name ->
                    !Reservations.instantOf(name).isEmpty()
                        || !HudiPaths.intentInstant(name).isEmpty());
  }

  private boolean isDead(String folder, BaseFileName copy, FingerprintSet needed) {
    return isClosed(copy.instant())
        && !needed.contains(new DataPath(folder, copy.fileId()).fingerprint());
  }

  /** Finds the hidden copies that a kept commit still shows, and the folders of the others. */
  private boolean readHidden(String through, FingerprintSet needed, Set<String> losing) {
    for (MirrorStep.Commit commit : step.commits()) {
      boolean isKept = commit.instant().compareTo(through) > 0;
      if (isOnTheTimeline(commit)
          && (isKept
              ? commit.retires()
              : !step.partitions().isFlat()
                  && commit.instant().compareTo(step.marks().swept()) > 0)) {
        MirrorCommitFile.forEachHidden(
            hoodie,
            commit.file(),
            isKept ? id -> needed.add(id.fingerprint()) : id -> losing.add(id.folder()));
      }
    }
    return true;
  }

  /** Another process, with a shorter grace or a faster clock, may have swept further. */
  private boolean isOnTheTimeline(MirrorStep.Commit commit) {
    return commit.instant().compareTo(step.marks().floor()) >= 0
        || timeline.head().listing().has(commit.file().name());
  }

  /** Gives the instant of the first commit that stays. */
  private String archive(HudiFolder.Listing root, String through) {
    String limit = through;
    for (String name : root.names()) {
      String intended = HudiPaths.intentInstant(name);
      if (!intended.isEmpty()
          && intended.compareTo(limit) < 0
          && Intent.isLive(root.get(name).orElseThrow(), now)) {
        limit = intended;
      }
    }
    List<String> commits = root.names().stream().filter(MirrorCommitFile::isCommit).toList();
    int first = 0;
    // One at a time, oldest first, since the copies of a commit in a gap would be invisible.
    while (first + 1 < commits.size()
        && Instants.leading(commits.get(first + 1)).compareTo(limit) <= 0) {
      delete(List.of(hoodie.paths().root().resolve(commits.get(first++))));
    }
    return Instants.leading(commits.get(first));
  }

  private void deleteBookkeeping(HudiFolder.Listing root) {
    List<Location> dead = new ArrayList<>();
    Set<String> parts = new HashSet<>();
    step.contents().index().parts().forEach(part -> parts.add(part.name()));
    for (StoredFile part : hoodie.storage().list(CopyIndex.folderOf(hoodie), "")) {
      if (isClosed(Instants.leading(part.name())) && !parts.contains(part.name())) {
        dead.add(part.location());
      }
    }
    for (String name : root.names()) {
      StoredFile file = root.get(name).orElseThrow();
      long number = HudiPaths.claimNumber(name);
      if ((number > 0 && number < step.number())
          || isClosed(Reservations.instantOf(name))
          || (!HudiPaths.intentInstant(name).isEmpty() && !Intent.isLive(file, now))
          || (name.endsWith(HudiPaths.CLEAN)
              && name.compareTo(MirrorHeadReader.cleanName(step)) < 0)) {
        dead.add(file.location());
      }
    }
    delete(dead);
  }

  private boolean isClosed(String instant) {
    return !instant.isEmpty() && instant.compareTo(step.marks().closed()) <= 0;
  }

  private void delete(List<Location> files) {
    if (!files.isEmpty()) {
      hoodie.storage().delete(files);
    }
  }
}
