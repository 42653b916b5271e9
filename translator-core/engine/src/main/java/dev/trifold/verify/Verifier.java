package dev.trifold.verify;

import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.ParallelCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** One verification of one target. It changes nothing. */
public final class Verifier {
  private static final int MAX_NAMED = 10;

  /** With a million files, a smaller heap may not hold the read-back and the audit together. */
  private static final long HEAP_FOR_BOTH = 2L << 30;

  private final Source source;
  private final DataFiles dataFiles;
  private final TargetRef target;

  private final boolean footers;
  private final Map<Long, Supplier<Source.Audit>> audits;

  private final List<String> differences = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private long differenceCount;
  private long files;
  private OptionalLong version = OptionalLong.empty();
  private OptionalLong head = OptionalLong.empty();

  private Verifier(
      Source source,
      DataFiles dataFiles,
      TargetRef target,
      boolean footers,
      Map<Long, Supplier<Source.Audit>> audits) {
    this.audits = audits;
    this.source = source;
    this.dataFiles = dataFiles;
    this.target = target;

    this.footers = footers;
  }

  /**
   * Verifies. Never throws.
   *
   * @param footers also open every data file's footer
   * @param audits of the source, by version. The targets of one table share them.
   */
  public static Verification verify(
      String sourceFormat,
      Source source,
      DataFiles dataFiles,
      TargetRef target,
      boolean footers,
      Map<Long, Supplier<Source.Audit>> audits) {
    var verifier = new Verifier(source, dataFiles, target, footers, audits);
    Optional<TrifoldException> error = Optional.empty();
    try {
      verifier.compare();
    } catch (RuntimeException | OutOfMemoryError thrown) {
      TrifoldException e = TrifoldException.of(thrown);
      error = Optional.of(e);
      if (e.kind() == Kind.DAMAGED_TARGET) {
        verifier.differ(e.problem());
      }
    }
    return new Verification(
        source.location(),
        sourceFormat,
        target.name(),
        verifier.version,
        verifier.head,
        verifier.files,
        List.copyOf(verifier.differences),
        verifier.differenceCount,
        List.copyOf(verifier.warnings),
        error);
  }

  private void compare() {
    Optional<TargetCommit> synced = target.open().current();
    if (synced.isEmpty()) {
      head = OptionalLong.of(source.open(Optional.empty()).head());
      return;
    }
    compareTarget(target.admin().readBack())
        .map(Supplier::get)
        .ifPresent(
            audit -> {
              audit.differences().forEach(this::differ);
              audit.unavailable().map(Text::oneLine).ifPresent(warnings::add);
            });
  }

  /** Gives the audit of the version that it compared with, if there is one. */
  private Optional<Supplier<Source.Audit>> compareTarget(ReadBack back) {
    Position position = back.position();
    version = OptionalLong.of(position.version());
    SourceLog log = source.open(Optional.of(position));
    head = OptionalLong.of(log.head());
    if (log.match(position) == SourceLog.Match.OTHER_TABLE) {
      differ("The source table is not the one that was synced: it was dropped and made again.");
      return Optional.empty();
    }
    Supplier<Source.Audit> audit = audits.computeIfAbsent(position.version(), this::startAudit);
    Update snapshot = log.snapshot(position.version(), target.provider().descriptor().detail());
    SchemaComparison.run(
        target.provider().shown(snapshot.state(), !back.partitionBy().isEmpty()),
        back,
        this::differ);
    files =
        new FileListComparison(
                dataFiles,
                snapshot.state(),
                back,
                target.context(),
                footers,
                target.provider().descriptor().detail(),
                this::differ)
            .run(snapshot.changes());
    return Optional.of(audit);
  }

  /** It runs beside the comparison if there is room, and otherwise when its result is asked for. */
  private Supplier<Source.Audit> startAudit(long of) {
    var audit = new FutureTask<>(() -> source.audit(of));
    if (Runtime.getRuntime().maxMemory() >= HEAP_FOR_BOTH) {
      target.context().ioExecutor().offer(audit);
    }
    return () -> ParallelCalls.await(audit);
  }

  private void differ(String difference) {
    if (++differenceCount <= MAX_NAMED) {
      differences.add(Text.oneLine(difference));
    }
  }
}
