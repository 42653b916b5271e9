package dev.trifold.job;

import dev.trifold.error.TrifoldException;
import dev.trifold.job.output.OutputFolder;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.plugins.Format;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.TargetProvider;
import dev.trifold.sync.Copied;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What one way of asking for copies would do to one table.
 *
 * @param exact false for an upper bound from the log, which does not tell whether it would be taken
 */
public record CopyEstimate(
    Request request, boolean exact, Copied copied, Optional<TrifoldException> error) {
  /** An exact count opens each footer once for each request, so larger tables get only a bound. */
  public static final int MAX_FILES_COUNTED = 500;

  /** A way of asking for copies. */
  public enum Request {
    REWRITE_NEEDED("--rewrite needed", Format.ICEBERG, Format.DELTA),
    REWRITE_ALL("--rewrite all", Format.ICEBERG, Format.DELTA),
    HUDI_MIRROR("--to hudi-mirror", Format.HUDI_MIRROR);

    private final String flag;

    @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
    private final List<String> targets;

    Request(String flag, Format... targets) {
      this.flag = flag;
      this.targets = Stream.of(targets).map(Format::label).toList();
    }

    public String flag() {
      return flag;
    }

    /** In JSON. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Makes a dry run of each request. Empty if the table's log cannot be read.
   *
   * @param chosen the targets that the table is checked for
   * @param always count exactly, however many files there are
   */
  public static List<CopyEstimate> of(
      TableJob job,
      List<TargetProvider> chosen,
      boolean always,
      Function<String, Progress> progress) {
    Copied whole;
    try {
      whole = liveFiles(job.source());
    } catch (RuntimeException | OutOfMemoryError e) {
      // The check itself has met this error, and reports it.
      return List.of();
    }
    boolean exact = always || whole.files() <= MAX_FILES_COUNTED;
    List<Supplier<CopyEstimate>> estimates = new ArrayList<>();
    for (Request request : Request.values()) {
      // A request that several targets honour is counted for the first that is chosen.
      Optional<TargetProvider> honouring =
          Stream.concat(chosen.stream(), job.known().stream())
              .filter(
                  target ->
                      request.targets.contains(target.name())
                          && job.sources().lastKnown().allows(target.descriptor()))
              .findFirst();
      if (honouring.isPresent()) {
        TargetProvider target = honouring.get();
        // An output that is one folder is the chosen target's.
        boolean isAnothers =
            job.output().filter(OutputFolder::isSingle).isPresent() && !chosen.contains(target);
        estimates.add(
            () ->
                exact
                    ? counted(isAnothers ? job.withoutOutput() : job, target, request, progress)
                    : new CopyEstimate(request, false, whole, Optional.empty()));
      }
    }
    return job.context().ioExecutor().map(estimates, Supplier::get);
  }

  /** As in JSON. */
  public String status() {
    return error
        .map(e -> e.kind() == TrifoldException.Kind.UNSUPPORTED ? "refused" : "failed")
        .orElse(exact ? "ok" : "unknown");
  }

  private static CopyEstimate counted(
      TableJob job, TargetProvider target, Request request, Function<String, Progress> progress) {
    TableJob asked =
        switch (request) {
          case REWRITE_NEEDED -> job.with(job.settings().rewriting(Optional.of(Rewrite.NEEDED)));
          case REWRITE_ALL -> job.with(job.settings().rewriting(Optional.of(Rewrite.ALL)));
          case HUDI_MIRROR -> job;
        };
    SyncOptions options =
        SyncOptions.DEFAULT.doing(SyncOptions.Task.REBUILD).telling(progress.apply(request.flag()));
    SyncResult result = asked.dryRun().sync(List.of(target), any -> options).get(0);
    return new CopyEstimate(
        request, true, result.error().isEmpty() ? result.copied() : Copied.NONE, result.error());
  }

  private static Copied liveFiles(Source source) {
    SourceLog log = source.open(Optional.empty());
    var files = new LongSummaryStatistics();
    log.snapshot(log.head(), Detail.FILES)
        .changes()
        .drain(
            batch ->
                batch.forEach(change -> files.accept(((FileChange.Added) change).file().bytes())));
    return new Copied(files.getCount(), files.getSum());
  }
}
