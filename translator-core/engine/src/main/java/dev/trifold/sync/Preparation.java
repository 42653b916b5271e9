package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Update;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.Write;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The copies of one shard, made ahead of the sync that will name them. Readers see nothing of it.
 *
 * @param version the source version whose files were looked at
 * @param copies false if the target makes no copies with these settings
 * @param files the shard's files, whether or not they need a copy
 */
public record Preparation(long version, boolean copies, long files, Copied copied) {
  /** Shards that start together may each try to begin the same commit. */
  private static final int MAX_ATTEMPTS = 5;

  static Preparation run(OpenTarget open, Shard shard, Progress progress) {
    for (int attempt = 1; ; attempt++) {
      try {
        return runOnce(open, shard, progress);
      } catch (TrifoldException e) {
        if (attempt == MAX_ATTEMPTS
            || (e.kind() != TrifoldException.Kind.CONFLICT
                && e.kind() != TrifoldException.Kind.TRANSIENT)) {
          throw e;
        }
      }
    }
  }

  private static Preparation runOnce(OpenTarget open, Shard shard, Progress progress) {
    Optional<TargetCommit> held = open.target().current();
    SourceLog log = open.source().open(held.map(TargetCommit::position));
    if (held.isPresent() && log.match(held.get().position()) == SourceLog.Match.OTHER_TABLE) {
      throw open.recreated(held.get().position());
    }
    // The version that the next sync takes as a snapshot, if it takes one.
    long version =
        held.isPresent()
            ? held.get().position().version()
            : open.begunVersion(log).orElse(log.head());
    Update update = log.snapshot(version, open.ref().provider().descriptor().detail());
    var copier =
        new CommitCopier(
            open.source(),
            open.files(),
            open.ref(),
            update.state(),
            progress,
            more -> {},
            () -> shard.bytesOf(log.snapshot(version, Detail.FILES)),
            () -> log.snapshot(version, Detail.FILES),
            inspection -> {});
    var files = new AtomicLong();
    try (Cursor<List<FileChange>> changes = update.changes();
        Write write = open.target().begin(update, Target.Mode.SNAPSHOT, copier)) {
      if (write.copies()) {
        changes.drain(
            batch -> {
              List<FileChange> share = shard.among(batch);
              write.accept(share);
              progress.advanced(0, 1, files.addAndGet(share.size()));
            });
      }
      return new Preparation(version, write.copies(), files.get(), copier.copied());
    }
  }
}
