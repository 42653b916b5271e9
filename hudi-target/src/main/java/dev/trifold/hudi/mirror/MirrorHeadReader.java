package dev.trifold.hudi.mirror;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.CleanFile;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.spi.FolderClaim;
import dev.trifold.storage.Location;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Finds the newest step, and holds the timeline against it. */
public final class MirrorHeadReader {
  private static final int MAX_LOOKS = 8;

  private final HudiFolder hoodie;
  private final Optional<FolderClaim> claim;
  private Optional<String> withdrawnFor = Optional.empty();

  public MirrorHeadReader(HudiFolder hoodie, Optional<FolderClaim> claim) {
    this.hoodie = hoodie;
    this.claim = claim;
  }

  public MirrorHead read() {
    return read(MirrorHead.NONE);
  }

  /** Reads again only what has changed since an earlier look. */
  MirrorHead read(MirrorHead known) {
    claim.ifPresent(FolderClaim::check);
    HudiFolder.Listing listing = hoodie.listRoot();
    for (int look = 0; look < MAX_LOOKS; look++) {
      MirrorHead head = examine(listing, known);
      if (head.damage().isEmpty()) {
        return head;
      }
      // What looks like damage may be another sync's work, half seen.
      HudiFolder.Listing again = hoodie.listRoot();
      if (again.names().equals(listing.names())) {
        return head;
      }
      listing = again;
    }
    throw HudiErrors.lostRace();
  }

  /** The step whose commit readers see: the one before the newest, while that is half done. */
  public Optional<MirrorStep> visible(MirrorHead head) {
    Optional<MirrorStep> newest = head.committed();
    if (newest.isEmpty() || head.finished() || !newest.get().kind().addsCommit()) {
      return newest;
    }
    if (newest.get().kind().startsTimeline()) {
      return newest.filter(step -> step.kind() == MirrorStep.Kind.REPAIR);
    }
    try {
      return head.listing().has(newest.get().newest().file().name())
          ? newest
          : Optional.of(MirrorStepFile.read(hoodie, head.number() - 1));
    } catch (TrifoldException e) {
      // It is deleted once the newest is finished.
      if (e.kind() == TrifoldException.Kind.DAMAGED_TARGET) {
        return newest;
      }
      throw e;
    }
  }

  /** Throws unless the folder is empty, or all in it is ours. Gives whether it holds anything. */
  public boolean requireOurs(HudiFolder.Listing listing) {
    if (listing.newestClaim() > 0) {
      return true;
    }
    if (listing.has(HudiPaths.PROPERTIES)) {
      if (!TableProperties.areOurs(hoodie.storage().read(hoodie.paths().properties()))) {
        throw foreignTable();
      }
      return true;
    }
    // A clean-up by age may have left only commits, and these say whose they are.
    Optional<String> commit =
        listing.names().stream().filter(MirrorCommitFile::isCommit).max(Comparator.naturalOrder());
    if (commit
        .flatMap(
            name -> CommitFile.readHeader(hoodie.storage(), hoodie.paths().root().resolve(name)))
        .isPresent()) {
      return true;
    }
    if (listing.names().stream().anyMatch(name -> !isBookkeeping(name))) {
      throw foreignTable();
    }
    var holdsCopies = new AtomicBoolean();
    new CopyFolders(hoodie)
        .forEach(
            folder -> {
              long others =
                  folder.files(name -> !CopyFolders.isOurs(name) && !isBookkeeping(name)).count();
              if (others > folder.subfolders().count()) {
                throw foreignTable();
              }
              holdsCopies.compareAndSet(false, folder.copies().findAny().isPresent());
            });
    return holdsCopies.get();
  }

  /** As of the last read. */
  Optional<String> withdrawnFor() {
    return withdrawnFor;
  }

  /** A name that no reader looks at. */
  static boolean isBookkeeping(String name) {
    return name.startsWith(".") || name.startsWith("trifold-");
  }

  static String cleanName(MirrorStep step) {
    return step.marks().floor() + HudiPaths.CLEAN;
  }

  /** Throws {@code FAILED} for a table that is not ours. */
  MirrorHead examine(HudiFolder.Listing listing, MirrorHead known) {
    long number = listing.newestClaim();
    var head = new MirrorHead(number, Optional.empty(), listing, true, Optional.empty());
    try {
      if (number == 0) {
        if (requireOurs(listing)) {
          throw new CommitLog(hoodie).lostStep();
        }
        return head;
      }
      String name = hoodie.paths().claim(number).name();
      MirrorStep step =
          known.step().isPresent()
                  && known.number() == number
                  && known.listing().tag(name).equals(listing.tag(name))
              ? known.step().get()
              : MirrorStepFile.read(hoodie, number);
      head = new MirrorHead(number, Optional.of(step), listing, true, Optional.empty());
      return new MirrorHead(
          number, head.step(), listing, isFinished(step, listing, known), Optional.empty());
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.DAMAGED_TARGET) {
        throw e;
      }
      return head.damagedBy(e);
    }
  }

  /** Throws {@code DAMAGED_TARGET} unless the step explains every file that readers use. */
  private boolean isFinished(MirrorStep step, HudiFolder.Listing listing, MirrorHead known) {
    if (step.kind() == MirrorStep.Kind.BEGIN) {
      if (listing.names().stream().anyMatch(name -> !isBookkeeping(name))) {
        throw foreignTable();
      }
      return true;
    }
    boolean hasCommit = listing.has(step.newest().file().name());
    if (step.kind() == MirrorStep.Kind.REPAIR && !hasCommit) {
      return false;
    }
    checkCommits(step, listing);
    checkNoOtherInstant(step, listing);
    if (!listing.has(HudiPaths.PROPERTIES)) {
      if (!step.kind().startsTimeline()) {
        throw HudiErrors.missing(hoodie.paths().properties());
      }
      return false;
    }
    boolean checked =
        known.damage().isEmpty()
            && known.finished()
            && known.listing().tag(HudiPaths.PROPERTIES).equals(listing.tag(HudiPaths.PROPERTIES));
    if (!checked) {
      byte[] properties = hoodie.storage().read(hoodie.paths().properties());
      if (!TableProperties.describeMirror(properties, step.partitions().columns())) {
        throw HudiErrors.damaged(hoodie.paths().properties(), null);
      }
      withdrawnFor = TableProperties.withdrawnFor(properties);
    }
    return hasCommit && listing.bytes(cleanName(step)) == CleanFile.BYTES;
  }

  private void checkCommits(MirrorStep step, HudiFolder.Listing listing) {
    boolean mayBeArchived = true;
    for (MirrorStep.Commit commit : step.commits()) {
      Location file = hoodie.paths().root().resolve(commit.file().name());
      long bytes = listing.bytes(file.name());
      mayBeArchived &= bytes < 0 && commit.instant().compareTo(step.marks().floor()) < 0;
      boolean toCome = step.kind().addsCommit() && commit.equals(step.newest());
      if (bytes < 0 && !mayBeArchived && !toCome) {
        throw HudiErrors.missing(file);
      }
      if (bytes >= 0 && bytes != commit.file().bytes()) {
        throw HudiErrors.damaged(file, null);
      }
    }
  }

  private void checkNoOtherInstant(MirrorStep step, HudiFolder.Listing listing) {
    Set<String> ours =
        new HashSet<>(Set.of(MirrorCommitFile.nameOf(MirrorStep.Marks.EARLIEST, false)));
    step.commits().forEach(commit -> ours.add(commit.file().name()));
    for (String name : listing.names()) {
      boolean ourClean =
          name.endsWith(HudiPaths.CLEAN)
              && name.length() == cleanName(step).length()
              && name.compareTo(cleanName(step)) <= 0;
      if (!Instants.leading(name).isEmpty() && !ourClean && !ours.contains(name)) {
        throw HudiErrors.foreignCommit(hoodie.paths().root().resolve(name));
      }
    }
  }

  private TrifoldException foreignTable() {
    return TrifoldException.failed(
        ErrorCode.FOREIGN_TABLE,
        hoodie.paths().table().display() + " holds files that Trifold did not write.",
        Advice.of("Move that folder away, or choose another with ", Fix.key("output"), "."));
  }
}
