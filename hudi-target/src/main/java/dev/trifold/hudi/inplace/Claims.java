package dev.trifold.hudi.inplace;

import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.CleanFile;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiFolder.Listing;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.OptionGuard;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Decides steps and carries them out. Any number of processes may carry out the same step, and any
 * of them may stop anywhere and go on much later: no write here harms a table that has moved on.
 */
final class Claims {
  private final HudiFolder hoodie;
  private final HudiPaths paths;
  private final Storage storage;
  private final CommitLog steps;
  private final List<Supplier<Boolean>> withdrawals = new ArrayList<>();

  Claims(HudiFolder hoodie) {
    this.hoodie = hoodie;
    this.paths = hoodie.paths();
    this.storage = hoodie.storage();
    this.steps = new CommitLog(hoodie);
  }

  /**
   * Makes a step the one after the base, or throws {@code CONFLICT}. The logs that its claim does
   * not carry must be written.
   *
   * @param onLoss runs if it is certain that no claim names the step's files
   */
  TimelineHead advance(TimelineHead base, Step step, StepFile.Contents contents, Runnable onLoss) {

    awaitWithdrawals();
    try (var work = new Work(step)) {
      if (!steps.create(base.base(), StepFile.lineOf(step), contents.inOrder())) {
        onLoss.run();
        throw HudiErrors.lostRace();
      }
      // A claim is deleted only once readers have left its slice, so this log needs no check.
      work.startLog(contents);
      work.run.awaitIntents();
      Listing root =
          steps.confirm(
              base.base(),
              step.kind().opensASlice() ? hoodie.listRoot() : steps.listFrom(base.base()));
      work.carryOut(contents, root);
      return TimelineHead.finished(step, steps.newestIn(root).tag());
    }
  }

  /** Finishes the head's step, whoever claimed it; or throws {@code CONFLICT} if it is passed. */
  TimelineHead finish(TimelineHead head) {
    Step step = head.step().orElseThrow();

    try (var work = new Work(step)) {
      StepFile.Contents contents =
          step.adds() > 0 ? StepFile.Contents.read(steps, step) : StepFile.Contents.NONE;
      work.run.awaitIntents();
      Listing root = steps.listIfNewest(head.base());
      if (!step.isCommittedIn(root)) {
        work.startLog(contents);
      }
      work.carryOut(contents, root);
      if (!step.kind().opensASlice() && TimelineCleaner.isDue(step, root)) {
        new TimelineCleaner(hoodie, step, root).all();
      }
      return TimelineHead.finished(step, head.tag());
    } catch (TrifoldException e) {
      if (e.kind() == Kind.DAMAGED_TARGET) {
        // A late process may have made a deleted claim again, with other content.
        steps.listIfNewest(head.base());
      }
      throw e.kind() == Kind.NOT_FOUND ? HudiErrors.lostRace() : e;
    } finally {
      awaitWithdrawals();
    }
  }

  /** A commit returns while its intents are still being deleted. */
  @SuppressWarnings("ReturnValueIgnored") // An intent that could not be deleted does no harm.
  void awaitWithdrawals() {
    List<Supplier<Boolean>> underWay = List.copyOf(withdrawals);
    withdrawals.clear();
    underWay.forEach(Supplier::get);
  }

  /** The files that put readers on a step's slice, each with the size that it must have. */
  static Map<Location, Integer> markerSizes(Step step, HudiPaths paths) {
    Map<Location, Integer> sizes = new LinkedHashMap<>();
    sizes.put(paths.clean(step.floor()), CleanFile.BYTES);
    sizes.put(paths.metadataProperties(), TableProperties.ofMetadataTable().length);
    sizes.put(paths.sliceCommit(step.slice().id()), CommitFile.blank().length);
    return sizes;
  }

  /** The last of them moves the readers. */
  private void writeMarkers(Step step) {
    hoodie.together(
        List.of(
            () -> writeFloor(step),
            () -> storage.write(paths.metadataProperties(), TableProperties.ofMetadataTable())));
    storage.write(paths.sliceCommit(step.slice().id()), CommitFile.blank());
  }

  private void writeFloor(Step step) {
    storage.write(paths.clean(step.floor()), CleanFile.encode(step.floor()));
  }

  private void discard(Step step, Listing root) {
    for (String name : step.discard()) {
      Optional<StoredFile> entry = root.get(name);
      if (entry.isPresent() && entry.get().isFolder()) {
        storage.deleteTree(entry.get().location());
      } else if (entry.isPresent()) {
        storage.delete(List.of(entry.get().location()));
      }
    }
  }

  /** This process's part in one step. */
  private final class Work implements AutoCloseable {
    private final Step step;
    private CommitRun run;
    private Supplier<Boolean> log = () -> true;
    private boolean done;

    Work(Step step) {
      this.step = step;
      this.run = runFrom(0);
    }

    void startLog(StepFile.Contents contents) {
      if (step.carried().isPresent()) {
        Location file = paths.files().resolve(step.carried().get().file().name());
        log =
            hoodie
                .ioExecutor()
                .start(
                    () -> {
                      storage.write(file, contents.log);
                      return true;
                    });
      }
    }

    /** Takes a listing in which the step's claim is the newest. */
    @SuppressWarnings("ReturnValueIgnored") // The log is only waited for.
    void carryOut(StepFile.Contents contents, Listing root) {
      boolean uncommitted = !step.isCommittedIn(root);
      var cleaner = new TimelineCleaner(hoodie, step, root);
      if (uncommitted) {
        discard(step, root);
      }
      if (step.kind().opensASlice()) {
        writeMarkers(step);
      } else if (uncommitted && step.skipsVersions()) {
        writeFloor(step);
      }
      if (uncommitted) {
        cleaner.beforeCommit();
        log.get();
        commit(contents.commits, root);
      }
      if (step.kind().opensASlice()) {
        cleaner.all();
      }
      if (step.kind() == Step.Kind.START) {
        if (!step.partitioning().isEmpty()) {
          OptionGuard.ensure(hoodie, root);
        }
        // Last, since this is what makes the folder a table.
        storage.createIfAbsent(
            paths.properties(), TableProperties.ofTable(paths.table(), step.partitioning()));
      }
      done = true;
    }

    private void commit(List<byte[]> contents, Listing root) {
      CommitLog.Base ours = steps.newestIn(root);
      run.commit(contents, root);
      for (int next = CommitRun.MAX_COMMITS; next < step.adds(); next += CommitRun.MAX_COMMITS) {
        withdrawals.add(run.withdraw());
        run = runFrom(next);
        if (run.hasIntents()) {
          run.awaitIntents();
          steps.requireNewest(ours, steps.listFrom(ours));
        }
        run.commit(contents.subList(next, contents.size()), root);
      }
    }

    private CommitRun runFrom(int first) {
      int end = Math.min(step.adds(), first + CommitRun.MAX_COMMITS);
      return new CommitRun(hoodie, step.added().subList(first, end));
    }

    @Override
    public void close() {
      withdrawals.add(run.withdraw());
      if (!done) {
        awaitWithdrawals();
      }
    }
  }
}
