package dev.trifold.delta.writer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.trifold.model.Fingerprint;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The live files of one version: an index, and what the commits since have changed. Many threads
 * may read it.
 */
final class HeldFiles {
  private final FileIndex index;

  /** Empty for a file that was removed. */
  private final Map<Fingerprint, Optional<HeldFile>> changed = new HashMap<>();

  HeldFiles(FileIndex index) {
    this.index = index;
  }

  static HeldFiles read(DeltaHead head) {
    DeltaFolder folder = head.folder();
    List<StoredFile> segment = head.segment(LogContents.Kind.INDEX, head.version());
    var held =
        new HeldFiles(
            LogContents.isCommit(segment.get(0))
                ? FileIndex.EMPTY
                : folder.reading(
                    () -> FileIndex.parse(folder.storage().read(segment.get(0).location()))));
    folder
        .context()
        .ioExecutor()
        .ahead(
            segment.stream().filter(LogContents::isCommit).toList(),
            commit -> changesOf(commit, folder))
        .forEachRemaining(held::apply);
    return held;
  }

  /** Hands over each add and remove of a commit, with whether it is an add. */
  static void forEachAction(
      StoredFile commit, DeltaFolder folder, BiConsumer<HeldFile, Boolean> action) {
    folder.reading(
        () -> {
          try (MappingIterator<JsonNode> lines =
              CommitHeader.JSON
                  .readerFor(JsonNode.class)
                  .readValues(folder.storage().open(commit.location()))) {
            while (lines.hasNextValue()) {
              JsonNode line = lines.nextValue();
              if (line.has("add") || line.has("remove")) {
                action.accept(HeldFile.of(line.elements().next(), folder), line.has("add"));
              }
            }
          }
          return true;
        });
  }

  void apply(Map<Fingerprint, Optional<HeldFile>> changes) {
    changed.putAll(changes);
  }

  Optional<HeldFile> find(Fingerprint source) {
    return changed.containsKey(source)
        ? changed.getOrDefault(source, Optional.empty())
        : index.find(source);
  }

  Stream<HeldFile> all() {
    return Stream.concat(unchanged(), changed.values().stream().flatMap(Optional::stream));
  }

  byte[] encode(long count) throws IOException {
    Iterator<HeldFile> older = unchanged().iterator();
    Deque<HeldFile> newer =
        new ArrayDeque<>(
            changed.values().stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(HeldFile::source, FileIndex.ORDER))
                .toList());
    return FileIndex.encode(
        Math.toIntExact(count),
        new Iterator<>() {
          private final Deque<HeldFile> waiting = new ArrayDeque<>();

          @Override
          public boolean hasNext() {
            return !waiting.isEmpty() || older.hasNext() || !newer.isEmpty();
          }

          @Override
          public HeldFile next() {
            if (waiting.isEmpty() && older.hasNext()) {
              waiting.add(older.next());
            }
            boolean takesOlder =
                newer.isEmpty()
                    || (!waiting.isEmpty()
                        && FileIndex.ORDER.compare(
                                waiting.element().source(), newer.element().source())
                            < 0);
            return (takesOlder ? waiting : newer).remove();
          }
        });
  }

  private Stream<HeldFile> unchanged() {
    return IntStream.range(0, index.size())
        .mapToObj(index::get)
        .filter(file -> !changed.containsKey(file.source()));
  }

  /** A commit that replaces a file's vector, or its copy, both removes and adds it. */
  private static Map<Fingerprint, Optional<HeldFile>> changesOf(
      StoredFile commit, DeltaFolder folder) {
    Map<Fingerprint, Optional<HeldFile>> changes = new HashMap<>();
    forEachAction(
        commit,
        folder,
        (file, isAdd) -> {
          if (isAdd) {
            changes.put(file.source(), Optional.of(file));
          } else {
            changes.putIfAbsent(file.source(), Optional.empty());
          }
        });
    return changes;
  }
}
