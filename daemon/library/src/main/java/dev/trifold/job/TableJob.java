package dev.trifold.job;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.job.output.OutputFolder;
import dev.trifold.parquet.ParquetFiles;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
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
import java.util.function.Supplier;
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
        table,
        sources.through(other.storage()),
        output,
        known,
        settings,
        options,
        publishers,
        footers,
        other);
  }

  /** The kinds of target that this table can have; any, if it is gone. May call the storage. */
  public List<TargetProvider> possible() {
    Optional<SourceProvider> kind = sources.detect();
    return movable()
        .filter(provider -> kind.map(source -> source.allows(provider.descriptor())).orElse(true))
        .toList();
  }

  /** The targets that a first sync makes if none is named. May call the storage. */
  public List<TargetProvider> defaults() {
    return targetsFor(sources.provider(), List.of());
  }

  /**
   * What a list of targets means for a kind of source, so that one list can serve a mixed lake. The
   * source's own format is left out, unless it is all that is named.
   *
   * @param named empty for the defaults
   */
  public List<TargetProvider> targetsFor(SourceProvider source, List<TargetProvider> named) {
    if (named.isEmpty()) {
      return movable()
          .filter(provider -> provider.isDefault() && source.allows(provider.descriptor()))
          .limit(output.filter(OutputFolder::isSingle).isPresent() ? 1 : known.size())
          .toList();
    }
    List<TargetProvider> others =
        named.stream()
            .filter(provider -> !provider.descriptor().readAs().equals(source.name()))
            .toList();
    return others.isEmpty() ? named : others;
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

  /** Throws {@code USAGE} for a target that cannot move to the output. May call the storage. */
  public TargetRef target(TargetProvider provider) {
    // What a table that is gone has left can still be removed.
    return sources
        .detect()
        .map(source -> target(provider, source))
        .orElseGet(() -> at(provider, provider.folderIn(table)));
  }

  /** Keep the result to sync again with warm caches. */
  public TargetSync open(TargetProvider provider) {
    return open(provider, 1);
  }

  /**
   * For one of so many targets that are synced together, and so share what they read of footers.
   */
  public TargetSync open(TargetProvider provider, int targets) {
    SourceProvider source = sources.provider();
    return new TargetSync(
        source.open(table, context),
        new ParquetFiles(context, footers.among(targets)),
        target(provider, source),
        publishers);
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
    Map<Long, Supplier<Source.Audit>> audits = new HashMap<>();
    return targets.stream()
        .map(
            provider ->
                Verifier.verify(
                    sources.provider().title(), source(), files, target(provider), footers, audits))
        .toList();
  }

  private Stream<TargetProvider> movable() {
    return known.stream().filter(provider -> output.isEmpty() || provider.canMove());
  }

  private TargetRef target(TargetProvider provider, SourceProvider source) {
    return at(
        source.allows(provider.descriptor())
            ? provider
            : new ImpossibleTarget(provider.descriptor(), source),
        source.folderOf(provider, table));
  }

  private TargetRef at(TargetProvider provider, Location usual) {
    TargetPlace place =
        output
            .map(away -> away.placeOf(provider, usual, context.storage()))
            .orElseGet(() -> new TargetPlace(table, usual, Optional.empty()));
    return new TargetRef(provider, place, settings, context);
  }

  private List<SyncResult> syncByDefault(Function<List<TargetProvider>, List<SyncResult>> sync) {
    List<TargetProvider> defaults = defaults();
    List<TargetProvider> others = besideDefaults();
    if ((output.isPresent() || defaults.size() == 1) && others.isEmpty()) {
      return sync.apply(defaults);
    }
    List<TargetProvider> present =
        defaults.stream().filter(provider -> target(provider).admin().exists()).toList();
    var mark =
        new FirstSyncMark(context.storage(), sources.provider().folderOf(defaults.get(0), table));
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
