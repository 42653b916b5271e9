package dev.trifold.sync;

import dev.trifold.model.Cursor;
import dev.trifold.model.FileChange;
import dev.trifold.model.Update;
import dev.trifold.spi.SyncContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * A backlog's commits, read a few ahead of their turn, so that their footers are fetched side by
 * side. Nothing is read past a large commit before its turn. An error is thrown where it would be
 * without this.
 */
final class CommitsAhead implements Cursor<Update> {
  /** Each commit has a bookmark of its own, which grows with the schema. */
  private static final int MAX_SMALL_BOOKMARK = 64 << 10;

  private record Ready(Update commit, List<FileChange> firstBatch) {}

  private final Cursor<Update> commits;
  private final FooterReads footers;
  private final int width;
  private final int filesPerBatch;
  private final Deque<Ready> ready = new ArrayDeque<>();
  private List<FileChange> ofCurrent = List.of();
  private Optional<RuntimeException> failure = Optional.empty();
  private boolean ended;
  private boolean lastIsLarge;

  CommitsAhead(Cursor<Update> commits, FooterReads footers, SyncContext context) {
    this.commits = commits;
    this.footers = footers;
    this.width = context.ioExecutor().width();
    this.filesPerBatch = context.thresholds().filesPerBatch();
  }

  @Override
  public Optional<Update> next() {
    footers.forget(ofCurrent);
    while (!ended && (ready.isEmpty() || (!lastIsLarge && ready.size() < width))) {
      try {
        Optional<Update> commit = commits.next();
        commit.ifPresent(this::begin);
        ended = commit.isEmpty();
      } catch (RuntimeException e) {
        failure = Optional.of(e);
        ended = true;
      }
    }
    if (ready.isEmpty() && failure.isPresent()) {
      throw failure.get();
    }
    Optional<Ready> next = Optional.ofNullable(ready.poll());
    ofCurrent = next.map(Ready::firstBatch).orElse(List.of());
    return next.map(Ready::commit);
  }

  @Override
  public void close() {
    footers.forget(ofCurrent);
    for (Ready unused : ready) {
      footers.forget(unused.firstBatch());
      unused.commit().changes().close();
    }
    commits.close();
  }

  private void begin(Update commit) {
    Cursor<List<FileChange>> changes = commit.changes();
    List<FileChange> batch;
    try {
      batch = changes.next().orElse(List.of());
    } catch (RuntimeException e) {
      changes.close();
      lastIsLarge = true;
      ready.add(
          new Ready(
              commit.with(
                  Cursor.chain(
                      List.of(
                          () -> {
                            throw e;
                          }))),
              List.of()));
      return;
    }
    footers.expect(commit.state(), batch);
    lastIsLarge =
        batch.size() >= filesPerBatch
            || commit.state().position().bookmark().length() > MAX_SMALL_BOOKMARK;
    ready.add(new Ready(commit.with(after(batch, changes)), batch));
  }

  static Cursor<List<FileChange>> after(List<FileChange> first, Cursor<List<FileChange>> rest) {
    return new Cursor<>() {
      private boolean firstIsDue = !first.isEmpty();

      @Override
      public Optional<List<FileChange>> next() {
        if (!firstIsDue) {
          return rest.next();
        }
        firstIsDue = false;
        return Optional.of(first);
      }

      @Override
      public void close() {
        rest.close();
      }
    };
  }
}
