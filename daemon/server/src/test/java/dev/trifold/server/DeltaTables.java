package dev.trifold.server;

import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Delta tables under one folder, by their paths below it. */
public final class DeltaTables {
  private final Storage storage;
  private final Location root;
  private final Map<String, TestTable> tables = new ConcurrentHashMap<>();

  public DeltaTables(Storage storage, Location root) {
    this.storage = storage;
    this.root = root;
  }

  /** Writes version 0, which has no files. */
  public TestTable create(String path) {
    tables.put(path, TestTable.create(storage, root.resolve(path)));
    return tables.get(path);
  }

  /** Commits one file, and returns the version. */
  long append(String path) {
    tables.get(path).append(1);
    return tables.get(path).version();
  }

  /** Makes two commits, of which Hudi refuses the second. */
  void appendAndDeleteWithAVector(String path) {
    TestTable table = tables.get(path);
    table.deleteRows(table.append(1).get(0), 3);
  }
}
