package dev.trifold.hudi.source;

import dev.trifold.model.Cursor;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** Lists a table's folders, a few at a time, and gives those that are partitions. */
final class PartitionWalk implements Cursor<PartitionWalk.Partition> {
  /** A folder below the table, with what is in it. */
  record Partition(String path, List<StoredFile> entries) {}

  /** Each listing is in memory whole. */
  private static final int FOLDERS_AT_ONCE = 8;

  private final Location table;
  private final SyncContext context;
  private final Deque<String> waiting = new ArrayDeque<>(List.of(""));
  private final Deque<Supplier<Partition>> started = new ArrayDeque<>();

  PartitionWalk(Location table, SyncContext context) {
    this.table = table;
    this.context = context;
  }

  static Partition list(Location table, String path, Storage storage) {
    return new Partition(path, storage.list(path.isEmpty() ? table : table.resolve(path), ""));
  }

  @Override
  public Optional<Partition> next() {
    while (!waiting.isEmpty() || !started.isEmpty()) {
      while (!waiting.isEmpty() && started.size() < FOLDERS_AT_ONCE) {
        String path = waiting.remove();
        started.add(context.ioExecutor().start(() -> list(table, path, context.storage())));
      }
      Partition folder = started.remove().get();
      // A folder with a .hoodie of its own is another table.
      if (folder.path().isEmpty()
          || folder.entries().stream().noneMatch(PartitionWalk::isMetadata)) {
        folder.entries().stream()
            .filter(entry -> entry.isFolder() && !isMetadata(entry))
            .forEach(
                entry ->
                    waiting.add(
                        folder.path().isEmpty()
                            ? entry.name()
                            : folder.path() + "/" + entry.name()));
        if (FileGroups.isPartition(folder.entries())) {
          return Optional.of(folder);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isMetadata(StoredFile entry) {
    return entry.name().equals(HoodieTableMetaClient.METAFOLDER_NAME);
  }
}
