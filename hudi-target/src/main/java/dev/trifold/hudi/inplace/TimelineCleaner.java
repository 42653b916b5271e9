package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiFolder.Listing;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Removes what a step has made dead, and what crashes and lost races left. It goes by instants and
 * numbers alone, which only grow, so a clean-up that runs late removes nothing that is in use.
 */
public final class TimelineCleaner {
  /** Bounds the interrupted runs of commits whose intents are kept. The oldest go first. */
  public static final int MAX_INTENTS = 16;

  /** An object store deletes only a few files of one call at a time. */
  private static final int FILES_PER_DELETE = 16;

  private final HudiFolder hoodie;
  private final HudiPaths paths;
  private final Step step;
  private final Listing root;

  /** Takes a listing of {@code .hoodie} from after the step was claimed. */
  TimelineCleaner(HudiFolder hoodie, Step step, Listing root) {
    this.hoodie = hoodie;
    this.paths = hoodie.paths();
    this.step = step;
    this.root = root;
  }

  /** Whether the timeline has a dead commit that may hide files. */
  static boolean isDue(Step step, Listing root) {
    int blank = CommitFile.blank().length;
    for (String name : root.names()) {
      if (isDeadCommit(step, name) && root.bytes(name) != blank) {
        return true;
      }
    }
    return false;
  }

  /**
   * Stops dead commits from hiding files that the step's commit brings back. Readers must already
   * be on the step's slice, which does not list those files as live.
   */
  void beforeCommit() {
    if (step.kind() != Step.Kind.SNAPSHOT) {
      return;
    }
    Set<String> intended = intendedInstants();
    intended.removeIf(instant -> !root.has(instant + HudiPaths.COMMIT));
    String newest = root.newestCommit();
    if (isDeadCommit(step, newest)) {
      // Readers take the schema from it until the step's commit is there.
      Location file = paths.root().resolve(newest);
      hoodie.storage().write(file, new CommitFile().encode(headerOf(file)));
      intended.remove(Instants.leading(newest));
    }
    blank(intended);
    List<Location> dead = deadCommits(intended);
    dead.remove(paths.root().resolve(newest));
    delete(dead);
  }

  /** The step's commit must be written. */
  void all() {
    List<Listing> metadata =
        hoodie.ioExecutor().map(List.of(paths.files(), paths.metadataTimeline()), hoodie::list);
    Set<String> intended = intendedInstants();
    blank(intended);
    List<Location> first = deadCommits(intended);
    List<Location> then = new ArrayList<>();
    for (String name : root.names()) {
      long claim = HudiPaths.claimNumber(name);
      String intent = HudiPaths.intentInstant(name);
      // The claims from the one before the slice's first stay: a step's owner may still be looking
      // for that, and a claim that is made again must not write into this slice.
      if ((claim > 0 && claim < step.slice().openedAt() - 1)
          || (name.endsWith(HudiPaths.CLEAN) && step.isDead(Instants.leading(name)))
          || (!intent.isEmpty() && step.isDead(intent) && !intended.contains(intent))) {
        first.add(paths.root().resolve(name));
      }
    }
    // Logs go first, since Hudi 1.x counts a log without a slice into the newest slice.
    for (String name : metadata.get(0).names()) {
      if (isDeadSlice(HudiPaths.sliceOf(name))) {
        (HudiPaths.isLog(name) ? first : then).add(paths.files().resolve(name));
      }
    }
    for (String name : metadata.get(1).names()) {
      if (isDeadSlice(Instants.leading(name))) {
        then.add(paths.metadataTimeline().resolve(name));
      }
    }
    delete(first);
    delete(then);
  }

  private void delete(List<Location> files) {
    List<Runnable> calls = new ArrayList<>();
    for (int start = 0; start < files.size(); start += FILES_PER_DELETE) {
      List<Location> some = files.subList(start, Math.min(files.size(), start + FILES_PER_DELETE));
      calls.add(() -> hoodie.storage().delete(some));
    }
    hoodie.together(calls);
  }

  /** The dead instants that a paused process may yet write. Their names are kept taken. */
  private Set<String> intendedInstants() {
    Map<String, NavigableSet<String>> byWriter = new HashMap<>();
    for (String name : root.names()) {
      String instant = HudiPaths.intentInstant(name);
      if (!instant.isEmpty() && step.isDead(instant)) {
        byWriter
            .computeIfAbsent(HudiPaths.intentWriter(name), writer -> new TreeSet<>())
            .add(instant);
      }
    }
    NavigableMap<String, Set<String>> byLastInstant = new TreeMap<>();
    for (NavigableSet<String> run : byWriter.values()) {
      byLastInstant.computeIfAbsent(run.last(), last -> new TreeSet<>()).addAll(run);
    }
    while (byLastInstant.size() > MAX_INTENTS) {
      byLastInstant.pollFirstEntry();
    }
    Set<String> intended = new TreeSet<>();
    byLastInstant.values().forEach(intended::addAll);
    return intended;
  }

  private void blank(Set<String> instants) {
    byte[] blank = CommitFile.blank();
    List<Runnable> writes = new ArrayList<>();
    for (String instant : instants) {
      if (root.bytes(instant + HudiPaths.COMMIT) != blank.length) {
        writes.add(() -> hoodie.storage().write(paths.commit(instant), blank));
      }
    }
    hoodie.together(writes);
  }

  private List<Location> deadCommits(Set<String> intended) {
    List<Location> dead = new ArrayList<>();
    for (String name : root.names()) {
      if (isDeadCommit(step, name) && !intended.contains(Instants.leading(name))) {
        dead.add(paths.root().resolve(name));
      }
    }
    return dead;
  }

  /** Only a process that has seen the step's commit removes or blanks the one before. */
  private CommitFile.Header headerOf(Location file) {
    try {
      return CommitFile.readHeader(hoodie.storage(), file).orElseThrow(HudiErrors::lostRace);
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.NOT_FOUND ? HudiErrors.lostRace() : e;
    }
  }

  private static boolean isDeadCommit(Step step, String name) {
    String instant = Instants.leading(name);
    return name.endsWith(HudiPaths.COMMIT) && !instant.isEmpty() && step.isDead(instant);
  }

  private boolean isDeadSlice(String slice) {
    return !slice.isEmpty()
        && slice.compareTo(step.slice().id()) < 0
        && !slice.equals(step.slice().former());
  }
}
