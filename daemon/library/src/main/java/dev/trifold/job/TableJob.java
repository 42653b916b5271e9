package dev.trifold.job;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.output.OutputFolder;
import dev.trifold.parquet.ParquetFiles;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Source;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.DryRunStorage;
import dev.trifold.storage.Location;
import dev.trifold.sync.SideBySide;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.verify.Verification;
import dev.trifold.verify.Verifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One table, and the one way to sync it. Safe for many threads.
 *
 * @param known every kind of target, whether or not this table has it
 * @param output present if the targets are kept away from the table
 */
public record TableJob(
    Location table,
    SourceChoice sources,
    Optional<OutputFolder> output,
    List<TargetProvider> known,
    TargetSettings settings,
    SyncOptions options,
    List<Publisher> publishers,
    SharedFooters footers,
    SyncContext context) {

  /** A job whose writes stay in memory, and that tells no catalog. */
  public TableJob dryRun() {
    var storage = new DryRunStorage(context.storage(), context.clock());

    return new TableJob(
        table,
        sources,
        output,
        known,
        settings.forDryRun(),
        options,
        List.of(),
        footers,
        new SyncContext(storage, context.ioExecutor(), context.clock(), context.thresholds()));
  }

  public TableJob publishingTo(List<Publisher> others) {
    return new TableJob(table, sources, output, known, settings, options, others, footers, context);
  }

  public TableJob with(TargetSettings other) {
    return new TableJob(
        table, sources, output, known, other, options, publishers, footers, context);
  }

  /** With each target in its usual folder. */
  public TableJob withoutOutput() {
    return new TableJob(
        table, sources, Optional.empty(), known, settings, options, publishers, footers, context);
  }

  public TableJob within(SyncContext other) {
    return new TableJob(
        table, sources, output, known, settings, options, publishers, footers, other);
  }

  /** The kinds of target that this table can have. */
  public List<TargetProvider> possible() {
    return known.stream().filter(provider -> output.isEmpty() || provider.canMove()).toList();
  }

  /** The targets that a first sync makes if none is named. */
  public List<TargetProvider> defaults() {
    return possible().stream().filter(TargetProvider::isDefault).toList();
  }

  /** The targets that are never a default, and that this table was given. Calls the storage. */
  public List<TargetProvider> optedInto() {
    return possible().stream().filter(provider -> !provider.isDefault() && has(provider)).toList();
  }

  /** The targets that the table has, though they are not among these. Calls the storage. */
  public List<TargetProvider> besides(List<TargetProvider> wanted) {
    return output.filter(OutputFolder::isSingle).isPresent()
        ? List.of()
        : possible().stream()
            .filter(provider -> !wanted.contains(provider) && has(provider))
            .toList();
  }

  /** The targets that a command works on if none is named. Calls the storage. */
  public List<TargetProvider> usual() {
    return Stream.concat(defaults().stream(), besideDefaults().stream()).toList();
  }

  public Source source() {
    return sources.provider().open(table, context);
  }

  /** Throws {@code USAGE} for a target that is not {@link #possible}. */
  public TargetRef target(TargetProvider provider) {
    return output
        .map(
            away ->
                new TargetRef(
                    provider, away.placeOf(provider, context.storage()), settings, context))
        .orElseGet(() -> TargetRef.in(table, provider, settings, context));
  }

  /** Keep the result to sync again with warm caches. */
  public TargetSync open(TargetProvider provider) {
    return open(provider, 1);
  }

  /**
   * For one of so many targets that are synced together, and so share what they read of footers.
   */
  public TargetSync open(TargetProvider provider, int targets) {
    return new TargetSync(
        source(), new ParquetFiles(context, footers.among(targets)), target(provider), publishers);
  }

  /**
   * Syncs targets side by side, once. Never throws.
   *
   * @param chosen if empty, the targets that the table already has, or the defaults on a first sync
   */
  public List<SyncResult> sync(
      List<TargetProvider> chosen, Function<TargetProvider, SyncOptions> optionsOf) {
    Function<List<TargetProvider>, List<SyncResult>> sync =
        targets -> {
          var together = new SideBySide(context.thresholds());
          return context
              .ioExecutor()
              .map(
                  targets,
                  provider ->
                      together.run(open(provider, targets.size()), optionsOf.apply(provider)));
        };
    try {
      return chosen.isEmpty() ? syncByDefault(sync) : sync.apply(chosen);
    } catch (TrifoldException e) {
      return (chosen.isEmpty() ? defaults() : chosen)
          .stream().map(provider -> SyncResult.failed(table, provider.name(), e)).toList();
    }
  }

  public Verification verify(TargetProvider provider, boolean footers) {
    return verify(List.of(provider), footers).get(0);
  }

  public List<Verification> verify(List<TargetProvider> targets, boolean footers) {
    var files = new ParquetFiles(context, SharedFooters.NONE);
    Map<Long, Source.Audit> audits = new HashMap<>();
    return targets.stream()
        .map(
            provider ->
                Verifier.verify(
                    sources.provider().title(), source(), files, target(provider), footers, audits))
        .toList();
  }

  private List<SyncResult> syncByDefault(Function<List<TargetProvider>, List<SyncResult>> sync) {
    List<TargetProvider> defaults = defaults();
    List<TargetProvider> others = besideDefaults();
    if (output.isPresent() && others.isEmpty()) {
      return sync.apply(defaults);
    }
    List<TargetProvider> present =
        defaults.stream().filter(provider -> target(provider).admin().exists()).toList();
    var mark = new FirstSyncMark(context.storage(), known.get(0).folderIn(table));
    if (present.isEmpty() && others.isEmpty()) {
      // Throws if this is no table, before anything is written.
      source().poll(Optional.empty());
      mark.set();
    } else if (output.isPresent() || !mark.isSet()) {
      // A folder with someone else's table, or with only what a crash left, does not narrow the
      // choice.
      boolean narrows =
          present.size() < defaults.size()
              && (!others.isEmpty() || present.stream().anyMatch(this::wasSynced));
      return sync.apply(joined(narrows ? present : defaults, others));
    }
    List<SyncResult> results = sync.apply(joined(defaults, others));
    mark.clearAfter(results.subList(0, defaults.size()));
    return results;
  }

  private static List<TargetProvider> joined(
      List<TargetProvider> first, List<TargetProvider> then) {
    return Stream.concat(first.stream(), then.stream()).toList();
  }

  /** An output that is one folder has no room for another. */
  private List<TargetProvider> besideDefaults() {
    return output.filter(OutputFolder::isSingle).isPresent() ? List.of() : optedInto();
  }

  /**
   * Only a commit of ours counts, so that nothing is copied unasked. A target that is there but
   * cannot be read counts too, so that its error is told.
   */
  public boolean has(TargetProvider provider) {
    boolean exists = false;
    try {
      exists = target(provider).admin().exists();
      return exists && target(provider).open().current().isPresent();
    } catch (TrifoldException e) {
      return exists && !e.is(ErrorCode.FOREIGN_TABLE) && !e.is(ErrorCode.OUTPUT_TAKEN);
    }
  }

  private boolean wasSynced(TargetProvider provider) {
    try {
      return target(provider).open().current().isPresent();
    } catch (TrifoldException e) {
      return e.kind() != TrifoldException.Kind.FAILED;
    }
  }
}
