package dev.trifold.delta.writer;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.delta.catalog.CommitCatalog;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Update;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Reads a Delta target as a source would, which shares no code with its writer, and has Kernel
 * confirm that.
 */
final class DeltaReadBack {
  private DeltaReadBack() {}

  static ReadBack of(DeltaHead head) {
    DeltaFolder folder = head.folder();
    CommitHeader header =
        head.header().orElseThrow(() -> TrifoldException.notFound(folder.log().display()));
    if (header.withdrawal().isPresent()) {
      throw TrifoldException.withdrawn(header.withdrawnFor());
    }
    if (head.isRestarting()) {
      throw TrifoldException.conflict("The Delta target is being rebuilt.");
    }
    Source source =
        new DeltaProvider(
                needsCatalog -> Optional.of(new CommitCatalog.Ratified(head.version(), List.of())))
            .open(folder.root(), folder.context());
    Supplier<Update> snapshot =
        () ->
            guarded(
                head,
                () -> source.open(Optional.empty()).snapshot(head.version(), Detail.STATISTICS));
    Source.Audit audit = guarded(head, () -> source.audit(head.version()));
    Optional<String> doubt = audit.differences().stream().findFirst().or(audit::unavailable);
    if (doubt.isPresent()) {
      head.confirmed();
      throw TrifoldException.damagedTarget(doubt.get(), null);
    }
    Update first = snapshot.get();
    first.changes().close();
    TableState state = first.state();
    List<String> leaves = Column.leavesOf(state.schema()).stream().map(Column::name).toList();
    var limits = new DeltaReaderLimits(state, !state.partitionBy().isEmpty());
    return new ReadBack(
        header.position(),
        ReadBack.columnsOf(state.schema()),
        Set.of(),
        state.partitionBy().stream().map(Type.Field::name).toList(),
        () ->
            snapshot
                .get()
                .changes()
                .guardedBy(step -> guarded(head, step))
                .flatMap(
                    batch ->
                        batch.stream()
                            .map(change -> listed(((FileChange.Added) change).file(), leaves, head))
                            .toList()),
        file ->
            limits
                .refusalOf(file)
                .ifPresent(
                    refusal -> {
                      throw refusal;
                    }));
  }

  private static ReadBack.Listed listed(DataFile file, List<String> leaves, DeltaHead head) {
    Map<String, ColumnStats> stats = new HashMap<>();
    for (int i = 0; i < file.stats().size(); i++) {
      if (!file.stats().get(i).isUnknown()) {
        stats.put(leaves.get(i), file.stats().get(i));
      }
    }
    CommitHeader header = head.header().orElseThrow();
    return new ReadBack.Listed(
        file.location(),
        file.bytes(),
        file.rows(),
        file.partition(),
        stats,
        file.deletedRows(),
        () ->
            file.deletionVector()
                .map(DeletionVector::positions)
                .orElseGet(() -> LongStream.empty().iterator()),
        head.folder()
            .copyAt(file.location())
            .map(
                name ->
                    new ReadBack.Copy(
                        name.source(),
                        state ->
                            SharedOrCopied.layoutOfCopies(state, header.contents().layout()))));
  }

  /** What would be the source's fault is the target's here. */
  private static <T> T guarded(DeltaHead head, Supplier<T> step) {
    try {
      return step.get();
    } catch (TrifoldException e) {
      if (!e.canBeJumpedOver() && !e.is(ErrorCode.VERSION_UNAVAILABLE)) {
        throw e;
      }
      head.confirmed();
      throw TrifoldException.damagedTarget(e.problem(), e);
    }
  }
}
