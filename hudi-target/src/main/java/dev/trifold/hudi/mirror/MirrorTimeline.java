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
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import dev.trifold.spi.OldestFile;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Pins a step of the mirror as the base, and makes the next. For one thread at a time. */
public final class MirrorTimeline {
  private final HudiFolder hoodie;
  private final TargetPlace place;
  private final MirrorHeadReader reader;
  private final CommitLog steps;
  private final OptionalInt keep;
  private MirrorHead head = MirrorHead.NONE;

  public MirrorTimeline(HudiFolder hoodie, TargetPlace place, OptionalInt keep) {
    this.hoodie = hoodie;
    this.place = place;
    this.reader = new MirrorHeadReader(hoodie, place.claim());
    this.steps = new CommitLog(hoodie);
    this.keep = keep;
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
      listing = intent.declare();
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

  int keep() {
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
    var stored = new FingerprintSet();
    var live = new FingerprintSet();
    List<StoredFile> files = hoodie.storage().list(place.folder(), "");
    files.forEach(file -> stored.add(Fingerprint.of(file.name())));
    new CopyIndex(hoodie, index)
        .forEachStored(
            entry -> {
              Fingerprint name = Fingerprint.of(entry.fileName());
              if (!stored.contains(name)) {
                throw HudiErrors.missing(place.folder().resolve(entry.fileName()));
              }
              live.add(name);
            });
    return new SelfChecking.Intact(
        Stream.concat(
                files.stream().filter(file -> live.contains(Fingerprint.of(file.name()))),
                head.listing().get(HudiPaths.PROPERTIES).stream())
            .min(Comparator.comparing(StoredFile::modified))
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
    HudiFolder.Listing listing = steps.confirm(base, hoodie.listRoot());
    finish(next, listing, commit);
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
        storage.write(paths.properties(), TableProperties.ofMirror(place.table()));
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
    for (StoredFile entry : storage.list(place.folder(), "")) {
      if (!entry.isFolder()
          && entry.name().endsWith(".parquet")
          && BaseFileName.parse(entry.name()).isEmpty()) {
        files.add(entry.location());
      }
    }
    storage.delete(files);
  }

  private static boolean hasOlderAttempt(HudiFolder.Listing listing, String instant) {
    return listing.names().stream()
        .map(Reservations::instantOf)
        .anyMatch(reserved -> !reserved.isEmpty() && reserved.compareTo(instant) < 0);
  }
}
