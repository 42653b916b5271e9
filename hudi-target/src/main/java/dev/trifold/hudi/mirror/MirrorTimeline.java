package dev.trifold.hudi.mirror;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.CleanFile;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Pins a step of the mirror as the base, and makes the next. For one thread at a time. */
public final class MirrorTimeline {
  private final HudiFolder hoodie;
  private final TargetPlace place;
  private final MirrorHeadReader reader;
  private final CommitLog steps;
  private final OptionalInt keep;
  private final Optional<Boolean> wantsPartitions;
  private final CopyFolders folders;
  private MirrorHead head = MirrorHead.NONE;

  public MirrorTimeline(HudiFolder hoodie, TargetPlace place, TargetSettings settings) {
    this.hoodie = hoodie;
    this.place = place;
    this.reader = new MirrorHeadReader(hoodie, place.claim());
    this.steps = new CommitLog(hoodie);
    this.keep = settings.keepSnapshots();
    this.wantsPartitions = MirrorPartitions.askedIn(settings);
    this.folders = new CopyFolders(hoodie);
  }

  public MirrorHead head() {
    return head;
  }

  /** Pins the newest step, and gives the one that readers see. */
  public Optional<MirrorStep> reread() {
    head = reader.read(head);
    return reader.visible(head.sound());
  }

  /** As of the last read. */
  public Optional<String> withdrawnFor() {
    return reader.withdrawnFor();
  }

  /** Confirms that the base is the newest step, and finishes it. */
  public void settle() {
    MirrorHead now = reader.examine(hoodie.listRoot(), head);
    if (now.number() != head.number() || now.damage().isPresent()) {
      // The next read tells damage from a race.
      throw HudiErrors.lostRace();
    }
    head = now;
    finishBase();
  }

  /**
   * Does what the process that decided the base has left undone. Throws {@code CONFLICT} if that
   * shows readers a commit that {@link #reread} did not give.
   */
  void finishBase() {
    if (head.finished() || head.damage().isPresent()) {
      return;
    }
    MirrorStep step = head.step().orElseThrow();
    if (!step.kind().addsCommit()) {
      finish(step, head.listing(), new byte[0]);
      return;
    }
    boolean wasVisible =
        head.listing().has(step.newest().file().name()) && head.listing().has(HudiPaths.PROPERTIES);
    byte[] commit = steps.readCarried(step.number(), List.of(step.newest().file())).get(0);
    var intent = new Intent(hoodie, step.number(), step.newest().instant());
    HudiFolder.Listing listing;
    try {
      intent.declare();
      listing = steps.listIfNewest(steps.newestIn(head.listing()));
    } catch (TrifoldException e) {
      if (e.kind() == TrifoldException.Kind.CONFLICT) {
        hoodie.storage().delete(List.of(intent.file()));
      }
      throw e;
    }
    finish(step, listing, commit);
    hoodie.storage().delete(List.of(intent.file()));
    if (!wasVisible) {
      throw HudiErrors.lostRace();
    }
  }

  HudiFolder hoodie() {
    return hoodie;
  }

  TargetPlace place() {
    return place;
  }

  public CopyFolders folders() {
    return folders;
  }

  /** A mirror from before there were partitions keeps its one folder until the user asks. */
  public boolean wantsPartitions() {
    return wantsPartitions.orElseGet(
        () -> head.step().map(step -> step.contents().layout().wantsPartitions()).orElse(true));
  }

  public int keep() {
    return keep.orElse(
        head.step().map(MirrorStep::keep).orElse(TargetSettings.DEFAULT_KEEP_SNAPSHOTS));
  }

  /**
   * Throws {@code DAMAGED_TARGET} if a live copy is missing, which Hudi's readers pass over in
   * silence.
   */
  public SelfChecking.Intact checkFiles(boolean thorough) {
    CopyIndex.Stored index = head.step().orElseThrow().contents().index();
    return new OldestFile(hoodie.storage(), place.folder(), hoodie.paths().root())
        .check(index.entries(), thorough, hoodie.thresholds(), () -> reading(() -> lookFor(index)));
  }

  private SelfChecking.Intact lookFor(CopyIndex.Stored index) {
    Map<Location, StoredFile> stored = new HashMap<>();
    folders.forEach(
        folder ->
            folder.files(CopyFolders::isOurs).forEach(file -> stored.put(file.location(), file)));
    Set<StoredFile> needed =
        new HashSet<>(head.listing().get(HudiPaths.PROPERTIES).stream().toList());
    Consumer<Location> require =
        file ->
            needed.add(
                Optional.ofNullable(stored.get(file)).orElseThrow(() -> HudiErrors.missing(file)));
    new CopyIndex(hoodie, index)
        .forEachStored(
            entry -> {
              require.accept(place.folder().resolve(entry.path()));
              if (!entry.folder().isEmpty()) {
                require.accept(folders.locate(entry.folder()).resolve(CopyFolders.MARKER));
              }
            });
    return new SelfChecking.Intact(
        needed.stream()
            .min(Comparator.comparing(StoredFile::modified).thenComparing(StoredFile::location))
            .map(StoredFile::location),
        List.of());
  }

  void markDamaged(TrifoldException cause) {
    head = head.damagedBy(cause);
  }

  /**
   * Reads files that the base names. One that is missing is damage only if the base is the newest.
   */
  <T> T reading(Supplier<T> read) {
    return steps.reading(steps.newestIn(head.listing()), read);
  }

  /** Makes a step that adds no commit. */
  void advance(MirrorStep next) {
    advance(next, new byte[0], List.of());
  }

  /**
   * Decides a step, shows it to readers, and pins it. One that adds a commit needs a live intent.
   *
   * @param obsolete files to delete afterwards
   */
  void advance(MirrorStep next, byte[] commit, List<Location> obsolete) {
    CommitLog.Base base = steps.newestIn(head.listing());
    if (!steps.create(base, MirrorStepFile.lineOf(next), List.of(commit))) {
      throw HudiErrors.lostRace();
    }
    boolean onlyAddsACommit =
        next.kind() == MirrorStep.Kind.COMMIT
            && head.step().orElseThrow().marks().floor().equals(next.marks().floor());
    HudiFolder.Listing listing =
        steps.confirm(base, onlyAddsACommit ? hoodie.listBookkeeping() : hoodie.listRoot());
    if (onlyAddsACommit) {
      hoodie
          .storage()
          .createIfAbsent(hoodie.paths().root().resolve(next.newest().file().name()), commit);
      head = new MirrorHead(next.number(), Optional.of(next), listing, true, Optional.empty());
    } else {
      finish(next, listing, commit);
    }
    List<Location> dead = new ArrayList<>(obsolete);
    for (String name : listing.names()) {
      long number = HudiPaths.claimNumber(name);
      if (number > 0 && number < next.number()) {
        dead.add(hoodie.paths().root().resolve(name));
      }
    }
    if (!dead.isEmpty()) {
      hoodie.storage().delete(dead);
    }
  }

  private void finish(MirrorStep step, HudiFolder.Listing listing, byte[] commit) {
    Storage storage = hoodie.storage();
    HudiPaths paths = hoodie.paths();
    if (step.kind() != MirrorStep.Kind.BEGIN) {
      String name = step.newest().file().name();
      boolean commits = step.kind().addsCommit() && !listing.has(name);
      boolean discards = commits && step.kind() == MirrorStep.Kind.REPAIR;
      if (discards) {
        discardTimeline(listing);
      }
      if (discards || (commits && step.kind().startsTimeline() && !step.partitions().isFlat())) {
        folders.arrange(step.partitions(), step.newest().instant());
      }
      if (commits
          && step.kind().startsTimeline()
          && hasOlderAttempt(listing, step.newest().instant())) {
        // Its files would count as committed if they were older than the timeline.
        storage.write(
            paths.root().resolve(MirrorCommitFile.nameOf(MirrorStep.Marks.EARLIEST, false)),
            CommitFile.blank());
      }
      if (discards || listing.bytes(MirrorHeadReader.cleanName(step)) != CleanFile.BYTES) {
        storage.write(paths.clean(step.marks().floor()), CleanFile.encode(step.marks().floor()));
      }
      if (commits) {
        storage.createIfAbsent(paths.root().resolve(name), commit);
      }
      if (discards || (step.kind().startsTimeline() && !listing.has(HudiPaths.PROPERTIES))) {
        storage.write(
            paths.properties(),
            TableProperties.ofMirror(place.table(), step.partitions().columns()));
      }
    }
    head = new MirrorHead(step.number(), Optional.of(step), listing, true, Optional.empty());
  }

  /** Readers lose the table first. Another writer's files go, since they may share our file ids. */
  private void discardTimeline(HudiFolder.Listing listing) {
    Storage storage = hoodie.storage();
    storage.delete(List.of(hoodie.paths().properties()));
    List<Location> files = new ArrayList<>();
    for (String name : listing.names()) {
      StoredFile entry = listing.get(name).orElseThrow();
      if (entry.isFolder() && !MirrorHeadReader.isBookkeeping(name)) {
        storage.deleteTree(entry.location());
      } else if (!Instants.leading(name).isEmpty()) {
        files.add(entry.location());
      }
    }
    folders.forEach(
        folder ->
            folder
                .files(name -> name.endsWith(".parquet") && !CopyFolders.isOurs(name))
                .filter(entry -> !entry.isFolder())
                .forEach(entry -> files.add(entry.location())));
    storage.delete(files);
  }

  private static boolean hasOlderAttempt(HudiFolder.Listing listing, String instant) {
    return listing.names().stream()
        .map(Reservations::instantOf)
        .anyMatch(reserved -> !reserved.isEmpty() && reserved.compareTo(instant) < 0);
  }
}
