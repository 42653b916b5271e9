package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.model.FileChange;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A backlog whose first commits are merged, since the target would drop them at once. A file that
 * they change many times is then copied once. An error is thrown where it would be without this.
 */
final class MergedCommits implements Cursor<Update> {
  private static final int MAX_CHANGES = 10_000;

  private final Cursor<Update> commits;
  private final Map<Location, FileChange> net = new LinkedHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private long toMerge;
  private Optional<Update> merged = Optional.empty();
  private Optional<Update> next = Optional.empty();
  private Optional<RuntimeException> failure = Optional.empty();

  /** Takes how many commits may become one. */
  MergedCommits(Cursor<Update> commits, long toMerge) {
    this.commits = commits;
    this.toMerge = toMerge;
  }

  @Override
  public Optional<Update> next() {
    while (toMerge > 0 && next.isEmpty() && failure.isEmpty() && net.size() < MAX_CHANGES) {
      toMerge--;
      try {
        commits.next().ifPresent(this::take);
      } catch (RuntimeException e) {
        failure = Optional.of(e);
      }
    }
    if (merged.isPresent()) {
      Update all = merged.get();
      var update =
          new Update(
              all.state(),
              all.follows(),
              all.operation(),
              all.effect(),
              Cursor.over(List.of(List.copyOf(net.values())).iterator()),
              List.copyOf(warnings),
              all.skippedSince());
      merged = Optional.empty();
      net.clear();
      warnings.clear();
      return Optional.of(update);
    }
    if (failure.isPresent()) {
      throw failure.get();
    }
    Optional<Update> alone = next;
    next = Optional.empty();
    return alone.or(commits::next);
  }

  @Override
  public void close() {
    next.ifPresent(unused -> unused.changes().close());
    commits.close();
  }

  /** A commit stands alone if it is large, changes the columns, or cannot be read to its end. */
  private void take(Update commit) {
    Cursor<List<FileChange>> rest = commit.changes();
    List<FileChange> changes = new ArrayList<>();
    try {
      while (changes.size() < MAX_CHANGES
          && merged.filter(all -> !haveSameColumns(all.state(), commit.state())).isEmpty()) {
        Optional<List<FileChange>> batch = rest.next();
        if (batch.isEmpty()) {
          rest.close();
          add(commit, changes);
          return;
        }
        changes.addAll(batch.get());
      }
      next = Optional.of(commit.with(CommitsAhead.after(changes, rest)));
    } catch (RuntimeException e) {
      rest.close();
      next =
          Optional.of(
              commit.with(
                  () -> {
                    throw e;
                  }));
    }
  }

  /** Takes in all of a commit, or throws and takes in nothing. */
  private void add(Update commit, List<FileChange> changes) {
    Map<Location, FileChange> changed = new LinkedHashMap<>();
    for (FileChange change : changes) {
      if (change instanceof FileChange.Added added) {
        changed.put(added.file().location(), added);
      } else {
        var removed = (FileChange.Removed) change;
        FileChange earlier = changed.getOrDefault(removed.location(), net.get(removed.location()));
        changed.put(removed.location(), earlier == null ? removed : after(earlier, removed));
      }
    }
    net.putAll(changed);
    warnings.addAll(commit.warnings());
    merged =
        Optional.of(
            merged
                .map(
                    all ->
                        new Update(
                            commit.state(),
                            commit.follows(),
                            "",
                            Collections.max(List.of(all.effect(), commit.effect())),
                            commit.changes(),
                            List.of(),
                            Optional.empty()))
                .orElse(commit));
  }

  private static FileChange after(FileChange earlier, FileChange.Removed removed) {
    if (earlier instanceof FileChange.Added added) {
      return removed.removes(added.file())
          ? new FileChange.Removed(removed.location(), FileChange.Removed.ANY_VECTOR)
          : added;
    }
    FileChange.Removed first = (FileChange.Removed) earlier;
    if (first.equals(removed) || first.vectorId().equals(FileChange.Removed.ANY_VECTOR)) {
      return first;
    }
    if (removed.vectorId().equals(FileChange.Removed.ANY_VECTOR)) {
      return removed;
    }
    throw TrifoldException.needsSnapshot("Only the target knows which of two removals counts.");
  }

  private static boolean haveSameColumns(TableState one, TableState other) {
    return one.schema().equals(other.schema()) && one.partitionBy().equals(other.partitionBy());
  }
}
