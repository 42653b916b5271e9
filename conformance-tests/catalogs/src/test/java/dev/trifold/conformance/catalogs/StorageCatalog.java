package dev.trifold.conformance.catalogs;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/**
 * Iceberg's catalog in memory, with what Polaris adds to it: it reads each table's file from the
 * storage, and registers with overwrite.
 */
final class StorageCatalog extends InMemoryCatalog {
  record Pointer(String file, long revision) {}

  private final Map<TableIdentifier, Pointer> pointers = new ConcurrentHashMap<>();
  private final AtomicLong revisions = new AtomicLong();
  private final FileIO io;

  /** If not, the flag is ignored, as a catalog does that has never heard of it. */
  volatile boolean overwrites = true;

  StorageCatalog(Supplier<Storage> storage) {
    initialize("test", Map.of());
    this.io =
        new InMemoryFileIO() {
          @Override
          public InputFile newInputFile(String file) {
            try {
              return new InMemoryInputFile(file, storage.get().read(Location.parse(file)));
            } catch (TrifoldException e) {
              // Only the files of other engines' commits are not in the storage.
              if (!file.matches(".*/v[0-9]+\\.metadata\\.json") && fileExists(file)) {
                return super.newInputFile(file);
              }
              throw new NotFoundException("Location does not exist: %s", file);
            }
          }
        };
  }

  Optional<Pointer> pointer(TableIdentifier table) {
    return Optional.ofNullable(pointers.get(table));
  }

  @Override
  public Table registerTable(TableIdentifier table, String file) {
    return registerTable(table, file, false);
  }

  @Override
  public synchronized Table registerTable(TableIdentifier table, String file, boolean overwrite) {
    if (!namespaceExists(table.namespace())) {
      throw new NoSuchNamespaceException("Namespace does not exist: %s", table.namespace());
    }
    if (pointers.containsKey(table) && !(overwrite && overwrites)) {
      throw new AlreadyExistsException("Table already exists: %s", table);
    }
    TableMetadataParser.read(io, file);
    pointers.put(table, new Pointer(file, revisions.incrementAndGet()));
    return loadTable(table);
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return pointers.keySet().stream().filter(table -> table.namespace().equals(namespace)).toList();
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    if (purge) {
      throw new IllegalStateException("Nothing may be purged.");
    }
    return pointers.remove(table) != null;
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    return new BaseMetastoreTableOperations() {
      @Override
      protected String tableName() {
        return table.toString();
      }

      @Override
      public FileIO io() {
        return io;
      }

      @Override
      protected void doRefresh() {
        pointer(table)
            .ifPresentOrElse(now -> refreshFromMetadataLocation(now.file()), this::disableRefresh);
      }

      @Override
      protected void doCommit(TableMetadata base, TableMetadata next) {
        String file = writeNewMetadataIfRequired(base == null, next);
        pointers.put(table, new Pointer(file, revisions.incrementAndGet()));
      }
    };
  }
}
