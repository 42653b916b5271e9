package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiFolder.Listing;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.OptionGuard;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.hudi.inplace.TimelineHead.Progress;
import dev.trifold.model.Position;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.StoredFile;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the newest claim, and compares what is stored with what it says. Changes nothing. */
public final class HeadReader {
  private static final int MAX_ATTEMPTS = 20;

  private final HudiFolder hoodie;
  private final HudiPaths paths;
  private String checkedProperties = "";
  private Optional<String> withdrawnFor = Optional.empty();
  private Optional<StoredFile> oldest = Optional.empty();

  public HeadReader(HudiFolder hoodie) {
    this.hoodie = hoodie;
    this.paths = hoodie.paths();
  }

  /**
   * Reads the head. Another syncer's work can look like damage between two of our calls, so damage
   * counts only if it is seen while the newest claim stands still.
   *
   * @param known saves reading its claim again
   */
  public TimelineHead read(TimelineHead known) {
    TimelineHead before = look(known, hoodie.ioExecutor());
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      if (before.damage().isEmpty()) {
        return before;
      }
      // A log is written before its commit, so it must be listed after it.
      TimelineHead again = look(before, ParallelCalls.NONE);
      if (again.number() == before.number()
          && (again.damage().isEmpty() || hoodie.listRoot().newestClaim() == again.number())) {
        return again;
      }
      before = again;
    }
    throw HudiErrors.lostRace();
  }

  /** Whether Trifold wrote what is there. So it is with nothing, or with an unclaimed slice. */
  public boolean isOurs(Listing root) {
    if (root.newestClaim() > 0) {
      return true;
    }
    Listing metadata = hoodie.list(paths.metadataTimeline());
    if (root.has(HudiPaths.PROPERTIES) && hasOurMark(paths.properties())) {
      return true;
    }
    if (metadata.has(HudiPaths.PROPERTIES) && hasOurMark(paths.metadataProperties())) {
      return true;
    }
    // A clean-up by age may have left only commits, and these say whose they are.
    return root.newestCommit().isEmpty()
        ? metadata.names().isEmpty() && holdsNoTable(root)
        : !root.has(HudiPaths.PROPERTIES)
            && CommitFile.readHeader(hoodie.storage(), paths.root().resolve(root.newestCommit()))
                .isPresent();
  }

  private TimelineHead look(TimelineHead known, ParallelCalls listers) {
    List<Listing> listings =
        listers.map(List.of(paths.root(), paths.metadataTimeline(), paths.files()), hoodie::list);
    Listing root = listings.get(0);
    long number = root.newestClaim();
    if (number == 0) {
      return unclaimed(root, listings.get(1));
    }
    Location claim = paths.claim(number);
    String tag = root.tag(claim.name());
    String propertiesTag = root.tag(HudiPaths.PROPERTIES);
    Optional<Supplier<byte[]>> properties =
        propertiesTag.isEmpty() || propertiesTag.equals(checkedProperties)
            ? Optional.empty()
            : Optional.of(
                hoodie.ioExecutor().start(() -> hoodie.storage().read(paths.properties())));
    Optional<Step> step =
        number == known.number() && tag.equals(known.tag()) ? known.step() : Optional.empty();
    try {
      if (step.isEmpty()) {
        step = Optional.of(StepFile.read(hoodie, number));
      }
      Progress progress = compare(step.get(), root, listings.get(1), listings.get(2));
      boolean starting = step.get().kind() == Step.Kind.START && progress == Progress.UNCOMMITTED;
      if (properties.isPresent() && !starting) {
        if (!TableProperties.describe(properties.get().get(), step.get().partitioning())) {
          throw HudiErrors.damaged(paths.properties(), null);
        }
        checkedProperties = propertiesTag;
        withdrawnFor = TableProperties.withdrawnFor(properties.get().get());
      }
      Optional<Position> visible =
          starting ? Optional.empty() : Optional.of(visible(step.get(), progress, root));
      return new TimelineHead(number, tag, step, progress, visible, Optional.empty());
    } catch (TrifoldException e) {
      if (e.kind() != Kind.DAMAGED_TARGET && e.kind() != Kind.NOT_FOUND) {
        throw e;
      }
      return new TimelineHead(
              number, tag, step, Progress.FINISHED, Optional.empty(), Optional.empty())
          .damagedBy(
              e.kind() == Kind.NOT_FOUND ? TrifoldException.damagedTarget(e.problem(), e) : e);
    }
  }

  private TimelineHead unclaimed(Listing root, Listing metadata) {
    if (holdsNoTable(root) && metadata.names().isEmpty()) {
      return TimelineHead.NONE;
    }
    if (!isOurs(root)) {
      throw HudiErrors.foreignTable(paths);
    }
    return TimelineHead.NONE.damagedBy(new CommitLog(hoodie).lostStep());
  }

  /** Throws at the first difference that is not just an unfinished step. */
  private Progress compare(Step step, Listing root, Listing metadata, Listing files) {
    oldest = Optional.empty();
    Stream.concat(root.get(HudiPaths.PROPERTIES).stream(), OptionGuard.in(root))
        .forEach(this::noteAge);
    boolean committed = step.isCommittedIn(root);
    Slice slice = committed ? step.slice() : step.sliceBeforeItsLog();
    requireSlice(files, slice.id(), slice.baseBytes(), slice.logs());
    if (step.draft().isPresent()) {
      Slice.Draft draft = step.draft().get();
      requireSlice(files, draft.id(), draft.baseBytes(), CountedLog.filesOf(draft.archived()));
    }
    if (step.kind() == Step.Kind.START && !(committed && root.has(HudiPaths.PROPERTIES))) {
      return Progress.UNCOMMITTED;
    }
    for (Step.Commit commit :
        step.commits().subList(0, step.commits().size() - (committed ? 0 : step.adds()))) {
      require(root, paths.root(), commit.file().name(), commit.file().bytes());
    }
    if (!root.has(HudiPaths.PROPERTIES)) {
      throw HudiErrors.missing(paths.properties());
    }
    requireNoForeignCommit(step, root);
    for (String name : metadata.names()) {
      if (Instants.leading(name).compareTo(slice.id()) > 0) {
        throw HudiErrors.foreignCommit(paths.metadataTimeline().resolve(name));
      }
    }
    boolean tidy = !TimelineCleaner.isDue(step, root);
    for (var marker : Claims.markerSizes(step, paths).entrySet()) {
      Location file = marker.getKey();
      boolean isFloor = file.parent().equals(paths.root());
      Listing listing = isFloor ? root : metadata;
      boolean mayBeToCome = !committed && step.skipsVersions() && isFloor;
      if (!step.kind().opensASlice() && !mayBeToCome) {
        require(listing, file.parent(), file.name(), marker.getValue());
      }
      tidy &= listing.bytes(file.name()) == marker.getValue();
    }
    if (!committed) {
      return Progress.UNCOMMITTED;
    }
    return tidy ? Progress.FINISHED : Progress.UNTIDY;
  }

  private void requireSlice(Listing files, String id, long baseBytes, List<FileChecksum> logs) {
    require(files, paths.files(), HudiPaths.baseName(id), baseBytes);
    for (FileChecksum log : logs) {
      require(files, paths.files(), log.name(), log.bytes());
    }
  }

  /** The listing must be of a time when the step's claim was the newest. */
  void requireNoForeignCommit(Step step, Listing root) {
    Set<String> known = new HashSet<>();
    for (Step.Commit commit : step.commits()) {
      known.add(commit.file().name());
    }
    for (String name : root.names()) {
      String instant = Instants.leading(name);
      boolean ours =
          known.contains(name)
              || (name.endsWith(HudiPaths.COMMIT) && step.isDead(instant))
              || (name.endsWith(HudiPaths.CLEAN)
                  && name.compareTo(step.floor() + HudiPaths.CLEAN) <= 0);
      if (!instant.isEmpty() && !ours) {
        Location file = paths.root().resolve(name);
        boolean unclaimed =
            name.endsWith(HudiPaths.COMMIT)
                && CommitFile.readHeader(hoodie.storage(), file).isPresent();
        throw unclaimed ? new CommitLog(hoodie).lostStep() : HudiErrors.foreignCommit(file);
      }
    }
  }

  private Position visible(Step step, Progress progress, Listing root) {
    if (progress != Progress.UNCOMMITTED) {
      return step.position();
    }
    if (root.newestCommit().isEmpty()) {
      throw HudiErrors.missing(paths.commit(step.newest().instant()));
    }
    Location file = paths.root().resolve(root.newestCommit());
    return CommitFile.readHeader(hoodie.storage(), file)
        .orElseThrow(() -> HudiErrors.damaged(file, null))
        .position();
  }

  private boolean hasOurMark(Location properties) {
    return TableProperties.areOurs(hoodie.storage().read(properties));
  }

  /** Hudi's readers leave empty folders, and people other files. Neither makes a table. */
  private static boolean holdsNoTable(Listing root) {
    return root.names().stream()
        .noneMatch(
            name ->
                name.startsWith(HudiPaths.PROPERTIES)
                    || name.equals("timeline")
                    || !Instants.leading(name).isEmpty());
  }

  /** As of the last read. */
  Optional<String> withdrawnFor() {
    return withdrawnFor;
  }

  Optional<Location> oldestFile() {
    return oldest.map(StoredFile::location);
  }

  private void noteAge(StoredFile needed) {
    if (oldest.isEmpty() || needed.modified().isBefore(oldest.get().modified())) {
      oldest = Optional.of(needed);
    }
  }

  private void require(Listing listing, Location folder, String name, long bytes) {
    if (!listing.has(name)) {
      throw HudiErrors.missing(folder.resolve(name));
    }
    if (listing.bytes(name) != bytes) {
      throw HudiErrors.damaged(folder.resolve(name), null);
    }
    listing.get(name).ifPresent(this::noteAge);
  }
}
