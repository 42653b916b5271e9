package dev.trifold.sync;

import dev.trifold.spi.DataFiles;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Source;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetRef;
import java.util.List;
import java.util.Optional;

/**
 * Keeps one target of one table in step with its source. Keep the instance to keep its caches warm;
 * it serves one thread at a time, and different targets' instances share nothing.
 */
public final class TargetSync {
  private final OpenTarget open;
  private final List<Publisher> publishers;
  private final SyncMemory memory = new SyncMemory();

  public TargetSync(Source source, DataFiles files, TargetRef target, List<Publisher> publishers) {
    this.open = new OpenTarget(source, files, target, target.open());
    this.publishers = List.copyOf(publishers);
  }

  public Source source() {
    return open.source();
  }

  public TargetRef target() {
    return open.ref();
  }

  /** Brings the target to the source's head. Never throws: an error is part of the result. */
  public SyncResult run(SyncOptions options) {
    SyncResult result =
        new SyncRun(
                open,
                publishers,
                source().describesFiles() ? options : options.withFooters(),
                memory)
            .run();
    memory.position = result.synced().map(TargetCommit::position);
    return result;
  }

  /** Makes one shard's copies, and commits nothing. */
  public Preparation prepare(Shard shard, Progress progress) {
    return Preparation.run(open, shard, progress);
  }

  /** Says where the target stands, and changes nothing. Never throws. */
  public TargetStatus status() {
    return TargetStatus.of(open, publishers);
  }

  /** Like {@link #status}, for a target that nothing syncs any more. To lag is then an error. */
  public TargetStatus statusAsDropped() {
    TargetStatus found = status();
    return new TargetStatus(
        found.table(),
        found.target(),
        found.state(),
        found.synced(),
        found.sourceVersion(),
        found.lag(),
        found.state() == TargetStatus.State.BEHIND ? Optional.of(open.dropped()) : found.error(),
        found.state() == TargetStatus.State.CURRENT
            ? List.of(open.dropped().getMessage())
            : found.warnings());
  }

  /** What a catalog would be told now. Empty if the target is absent or outdated. */
  public Optional<Publisher.Publication> publication() {
    return open.target().current().filter(held -> !held.outdated()).flatMap(open::publication);
  }
}
