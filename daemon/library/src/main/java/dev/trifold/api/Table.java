package dev.trifold.api;

import dev.trifold.job.CopyEstimate;
import dev.trifold.job.Lateness;
import dev.trifold.job.TableJob;
import dev.trifold.job.TargetChoice;
import dev.trifold.plugins.Format;
import dev.trifold.spi.TargetProvider;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One table, and what to do with it. The commands {@code sync}, {@code check}, {@code status} and
 * {@code verify} call these methods. Each gives a report for each target: a refusal or failure is
 * reported, not thrown. Immutable, and so safe for many threads.
 */
public final class Table {
  private final TargetChoice choice;
  private final SyncOptions options;
  private final Function<String, Progress> progress;

  @Internal
  public Table(TargetChoice choice, Function<String, Progress> progress) {
    this(choice, choice.job().options(), progress);
  }

  private Table(TargetChoice choice, SyncOptions options, Function<String, Progress> progress) {
    this.choice = choice;
    this.options = options;
    this.progress = progress;
  }

  /** Only these targets. With none, those that the table has, or its format's defaults at first. */
  public Table to(TargetFormat... targets) {
    List<TargetProvider> named =
        Stream.of(targets)
            .distinct()
            .map(target -> Format.valueOf(target.name()).provider())
            .toList();
    return new Table(choice.naming(named), options, progress);
  }

  /** Makes {@link #sync} rebuild each target from a snapshot, which may drop history and tags. */
  public Table full() {
    return new Table(choice, options.doing(SyncOptions.Task.REBUILD), progress);
  }

  /** Makes a first {@link #sync} bring in the history from this version on. */
  public Table fromVersion(long version) {
    return new Table(choice, options.startingAt(OptionalLong.of(version)), progress);
  }

  /** Brings the targets up to the table's newest version, and publishes them to the catalogs. */
  public List<SyncReport> sync() {
    return sync(choice.job(), false);
  }

  /** Says what {@link #sync} would do, and writes nothing. */
  public List<SyncReport> dryRun() {
    return sync(choice.job().dryRun(), true);
  }

  /**
   * Says which formats would take the table, and which readers would have trouble. Writes nothing.
   */
  public List<CheckReport> check() {
    return check(false);
  }

  /** Like {@link #check()}, and may count the copies of a large table exactly, which takes long. */
  public List<CheckReport> check(boolean countCopies) {
    TableJob job = choice.job();
    List<TargetProvider> targets = choice.targetsOr(job::defaults);
    SyncOptions trial = options.doing(SyncOptions.Task.REBUILD).withdrawingAfter(Optional.empty());
    List<SyncResult> results =
        job.dryRun().sync(targets, target -> trial.telling(progress.apply(target.name())));
    List<CopyEstimate> estimates = CopyEstimate.of(job, targets, countCopies, progress);
    return results.stream().map(result -> new CheckReport(result, estimates)).toList();
  }

  /** Says which version each target holds, and how far it lags. Writes nothing. */
  public List<StatusReport> status() {
    return statuses().stream().map(StatusReport::new).toList();
  }

  /** Like {@link #status()}, with the code {@code lag_exceeded} for a target that lags more. */
  public List<StatusReport> status(Duration maxLag) {
    List<TargetStatus> statuses = statuses();
    // An absent target is late only if it was asked for, or if the table was never synced at all.
    boolean absenceCounts =
        !choice.named().isEmpty()
            || choice.configured().isPresent()
            || statuses.stream().allMatch(status -> status.state() == TargetStatus.State.ABSENT);
    return statuses.stream()
        .map(
            status ->
                new StatusReport(status.orFailing(Lateness.of(status, maxLag, absenceCounts))))
        .toList();
  }

  /** Reads each target through its format's own library, and compares it with the table. */
  public List<VerifyReport> verify() {
    return verify(false);
  }

  /** Like {@link #verify()}, and may open the footer of every data file too. */
  public List<VerifyReport> verify(boolean footers) {
    return choice.job().verify(choice.targets(), footers).stream().map(VerifyReport::new).toList();
  }

  private List<SyncReport> sync(TableJob job, boolean dryRun) {
    List<SyncResult> results =
        new ArrayList<>(
            job.sync(
                choice.targetsOr(List::of),
                target -> options.telling(progress.apply(target.name()))));
    for (TargetProvider target : choice.dropped()) {
      results.add(job.open(target).run(options.doing(SyncOptions.Task.DROP)));
    }
    return results.stream().map(result -> new SyncReport(result, dryRun)).toList();
  }

  private List<TargetStatus> statuses() {
    TableJob job = choice.job();
    List<TargetProvider> dropped = choice.dropped();
    return job.context()
        .ioExecutor()
        .map(
            Stream.concat(choice.targets().stream(), dropped.stream()).toList(),
            target ->
                dropped.contains(target)
                    ? job.open(target).statusAsDropped()
                    : job.open(target).status());
  }
}
