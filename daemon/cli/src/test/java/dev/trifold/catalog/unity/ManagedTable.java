package dev.trifold.catalog.unity;

import dev.trifold.delta.TestTable;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.unitycatalog.UCCatalogManagedClient;
import io.delta.kernel.unitycatalog.UCTableIdentifier;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.storage.commit.Commit;
import io.delta.storage.commit.GetCommitsResponse;
import io.delta.storage.commit.TableIdentifier;
import io.delta.storage.commit.actions.AbstractDomainMetadata;
import io.delta.storage.commit.actions.AbstractMetadata;
import io.delta.storage.commit.actions.AbstractProtocol;
import io.delta.storage.commit.uccommitcoordinator.UCClient;
import io.delta.storage.commit.uniform.UniformMetadata;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A catalog-managed table, written by Kernel's Unity module, with the commits that it ratified. */
final class ManagedTable {
  private static final StructType SCHEMA = new StructType().add("id", LongType.LONG);

  final String name;
  final Path folder;
  final List<Commit> unpublished = new CopyOnWriteArrayList<>();
  volatile long head;

  private final String id = UUID.randomUUID().toString();
  private final Engine engine = DefaultEngine.create(new Configuration());
  private final UCCatalogManagedClient kernel = new UCCatalogManagedClient(new Ratifier());

  ManagedTable(Path storage, String name) {
    this.name = name;
    this.folder = storage.resolve(id);
    kernel
        .buildCreateTableTransaction(id, "file:" + folder, SCHEMA, "test")
        .build(engine)
        .commit(engine, CloseableIterable.emptyIterable());
  }

  /** Adds a file of one row. */
  void append(long value) throws IOException {
    MessageType type = MessageTypeParser.parseMessageType("message t { optional int64 id; }");
    byte[] bytes = TestTable.parquet(type, List.of(new SimpleGroup(type).append("id", value)));
    Path file = Files.write(folder.resolve("part-" + value + ".parquet"), bytes);
    Transaction write =
        snapshot().buildUpdateTableTransaction("test", Operation.WRITE).build(engine);
    Row state = write.getTransactionState(engine);
    var added = new DataFileStatus("file:" + file, bytes.length, 0, Optional.empty());
    write.commit(
        engine,
        CloseableIterable.inMemoryIterable(
            Transaction.generateAppendActions(
                engine,
                state,
                Utils.singletonCloseableIterator(added),
                Transaction.getWriteContext(engine, state, Map.of()))));
  }

  /** Copies the staged commits into the log, and removes them as the catalog's clean-up would. */
  void publish() throws IOException {
    snapshot().publish(engine).writeCheckpoint(engine);
    List<Commit> copied = List.copyOf(unpublished);
    unpublished.clear();
    for (Commit commit : copied) {
      Files.delete(stagedFile(commit));
    }
  }

  Path stagedFile(Commit commit) {
    return folder
        .resolve("_delta_log/_staged_commits")
        .resolve(commit.getFileStatus().getPath().getName());
  }

  private Snapshot snapshot() {
    return kernel.loadSnapshot(
        engine,
        id,
        "file:" + folder,
        new UCTableIdentifier("main", "sales", name),
        Optional.empty(),
        Optional.empty());
  }

  private final class Ratifier implements UCClient {
    @Override
    public String getMetastoreId() {
      return "metastore";
    }

    @Override
    public void commit(
        String tableId,
        URI uri,
        TableIdentifier identifier,
        Optional<Commit> commit,
        Optional<Long> published,
        Optional<AbstractMetadata> oldMetadata,
        Optional<AbstractMetadata> newMetadata,
        Optional<AbstractProtocol> oldProtocol,
        Optional<AbstractProtocol> newProtocol,
        List<AbstractDomainMetadata> domains,
        Optional<UniformMetadata> uniform) {
      commit.ifPresent(
          ratified -> {
            unpublished.add(ratified);
            head = ratified.getVersion();
          });
    }

    @Override
    public GetCommitsResponse getCommits(
        String tableId,
        URI uri,
        TableIdentifier identifier,
        Optional<Long> from,
        Optional<Long> to) {
      return new GetCommitsResponse(List.copyOf(unpublished), head);
    }

    @Override
    public void finalizeCreate(
        String table,
        String catalog,
        String schema,
        String location,
        List<ColumnDef> columns,
        AbstractProtocol protocol,
        Map<String, String> properties,
        long time,
        List<AbstractDomainMetadata> domains) {}

    @Override
    public void close() {}
  }
}
