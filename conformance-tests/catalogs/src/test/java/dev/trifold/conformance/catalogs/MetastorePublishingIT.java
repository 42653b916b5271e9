package dev.trifold.conformance.catalogs;

import static dev.trifold.conformance.catalogs.Metastore.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.delta.TestTable;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.plugins.Format;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Publisher.Publication;
import dev.trifold.spi.TargetCommit;
import dev.trifold.storage.Location;
import dev.trifold.testing.Launcher;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What Hive's own server makes of our entries, with tables on a disk that it can change. */
@Tag("hive")
class MetastorePublishingIT extends LocalLake {
  private final Publisher catalog =
      Metastore.PROVIDER.open().publisher(DATABASE, Metastore.SETTINGS);

  @BeforeEach
  void emptyTheDatabase() {
    Metastore.clear();
  }

  @Test
  void theCommandsFindPublishAndUnpublishWithoutTouchingAFile() throws IOException {
    Metastore.register("orders", "file:" + orders.location().path(), "DELTA");
    List<String> flags =
        List.of(
            "--hive-uri=127.0.0.1:" + Launcher.freePort() + "," + Metastore.URI,
            "--from-hive-database=Sales",
            "--hive-database=fresh");
    List<Path> before = deltaFiles();

    succeed(flags, "sync");
    assertThat(Metastore.table("fresh", "orders_iceberg").orElseThrow().getParameters())
        .containsEntry("table_type", "ICEBERG")
        .containsEntry(
            "metadata_location", orders.location() + "/_iceberg/metadata/v1.metadata.json")
        .doesNotContainKey("numFiles");
    assertThat(succeed(flags, "status")).doesNotContain("Hive Metastore");

    assertThat(succeed(flags, "reset", "--to=iceberg,hudi", "--unpublish", "--yes"))
        .contains("removed the Hive Metastore table fresh.orders_hudi");
    assertThat(Metastore.<List<String>>call(client -> client.getAllTables("fresh"))).isEmpty();
    assertThat(deltaFiles()).isEqualTo(before);
  }

  @Test
  void anIcebergEntryIsASourceAndItsDeltaEntryIsNone() throws IOException {
    Location berg = Location.of(folder.toRealPath().resolve("berg"));
    IcebergWriter writer = IcebergWriter.create(disk, berg, 2);
    writer.append("oslo", 1);
    Metastore.register("berg", berg.toString(), "iceberg");
    Metastore.setParameter("berg", "table_type", "ICEBERG");
    Metastore.setParameter("berg", "metadata_location", writer.metadataFile());
    writer.append("oslo", 2);
    List<String> flags =
        List.of(
            "--hive-uri=" + Metastore.URI,
            "--from-hive-database=sales",
            "--hive-database=sales",
            "--from=delta,iceberg");

    assertThat(succeed(flags, "sync")).contains("(delta): synced to version 2");
    assertThat(succeed(flags, "sync")).contains("(delta): current").doesNotContain("_delta (");

    Table entry = Metastore.table(DATABASE, "berg_delta").orElseThrow();
    assertThat(entry.getParameters()).containsEntry("spark.sql.sources.provider", "delta");
    assertThat(entry.getSd().getSerdeInfo().getParameters())
        .containsEntry("path", berg + "/_delta");
    assertThat(succeed(flags, "uninstall", "--yes"))
        .contains("removed the Hive Metastore table sales.berg_delta");
  }

  @Test
  void aMirrorIsATableOfItsOwnBesideTheOneInPlace() {
    publish(Format.HUDI, catalog);
    publish(Format.HUDI_MIRROR, catalog);

    Table mirror = entry(Format.HUDI_MIRROR);
    assertThat(mirror.getSd().getLocation()).endsWith("/orders/_hudi");
    assertThat(mirror.getSd().getInputFormat()).endsWith("HoodieParquetInputFormat");
    assertThat(mirror.getSd().getCols()).map(column -> column.getName()).containsExactly("id");
    assertThat(mirror.getPartitionKeys()).map(column -> column.getName()).containsExactly("city");
    assertThat(mirror.getParameters()).containsEntry("hudi.metadata-listing-enabled", "FALSE");
    assertThat(entry(Format.HUDI).getParameters())
        .containsEntry("hudi.metadata-listing-enabled", "TRUE");
  }

  @Test
  void syncsThatRaceToCreateTheDatabaseAndTheEntryAllSucceed() {
    Publisher racing = Metastore.PROVIDER.open().publisher("raced", Metastore.SETTINGS);
    Publication first = held(Format.ICEBERG);

    List<CompletableFuture<Void>> racers =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> racing.publish(first), task -> new Thread(task).start()))
            .toList();

    racers.forEach(CompletableFuture::join);
    assertThat(Metastore.table("raced", "orders_iceberg")).isPresent();
  }

  @Test
  void hudiPartitionsAreAddedUpdatedAndDroppedAndTheirFilesStay() throws IOException {
    orders.commitCities("add", IntStream.range(0, 110));
    publish(Format.HUDI, catalog);
    assertThat(partitions()).hasSize(113);
    Metastore.setParameter("orders_hudi", "external.table.purge", "TRUE");

    orders.commitCities("remove", IntStream.range(0, 5));
    orders.remove(orders.liveFiles().get(0));
    orders.setExtraColumns("note");
    List<Path> before = deltaFiles();
    publish(Format.HUDI, catalog);

    assertThat(partitions())
        .hasSize(107)
        .noneMatch(partition -> partition.getValues().equals(List.of("oslo")))
        .allSatisfy(
            partition -> {
              assertThat(partition.getSd().getCols()).hasSize(2);
              assertThat(partition.getSd().getLocation())
                  .endsWith("/orders/city=" + partition.getValues().get(0));
            });
    assertThat(catalog.unpublish(open(Format.HUDI).target().place(), "hudi")).isPresent();
    assertThat(deltaFiles()).isEqualTo(before);
  }

  @Test
  void aTableThatIsMadeAgainWithOtherPartitionKeysKeepsOthersParameters() {
    publish(Format.HUDI, catalog);
    Metastore.setParameter("orders_hudi", "steward", "ana");
    disk.deleteTree(orders.location());
    orders = TestTable.create(disk, orders.location());

    publish(Format.HUDI, catalog);

    assertThat(entry(Format.HUDI).getPartitionKeys()).isEmpty();
    assertThat(entry(Format.HUDI).getParameters()).containsEntry("steward", "ana");
  }

  @Test
  void columnsMayChangeInWaysThatHiveWouldRefuseOrHaveTypesThatItLacks() {
    publish(Format.ICEBERG, catalog);
    orders.append(1);
    Publication next = held(Format.ICEBERG);
    TableState state = next.state();
    var reshaped =
        new TableState(
            state.position(),
            new Type.Struct(List.of(Type.Field.of("Any Thing", Type.Simple.VARIANT))),
            List.of(),
            List.of(),
            state.description(),
            state.fileRetention(),
            state.ownFormats(),
            state.mappedById());

    catalog.publish(
        new Publication(
            next.table(), next.target(), next.synced(), reshaped, next.entry(), next.isNewest()));

    assertThat(entry(Format.ICEBERG).getSd().getCols())
        .map(FieldSchema::getName)
        .containsExactly("any thing");
  }

  /**
   * After a reset the numbers prove nothing, so storage is asked between the read and the write.
   */
  @ParameterizedTest
  @EnumSource(names = "DELTA", mode = EnumSource.Mode.EXCLUDE)
  void theServerRefusesAWriteOverAnEntryThatChangedSinceItWasRead(Format format) {
    orders.append(1);
    publish(format, catalog);
    disk.deleteTree(orders.location());
    orders = TestTable.createPartitioned(disk, orders.location());
    orders.append(1);
    Publication slow = held(format);
    var overtaken = new AtomicBoolean();

    catalog.publish(
        asking(
            slow,
            () -> {
              if (overtaken.getAndSet(true)) {
                return false;
              }
              orders.append(1);
              publish(format, catalog);
              return true;
            }));

    assertThat(overtaken).isTrue();
    assertThat(entry(format).getParameters()).containsEntry("trifold.delta-version", "2");
  }

  @Test
  void aWriteThatALaterCommitHasPassedAsksForThatOneSinceOlderServersCompareNothing() {
    publish(Format.ICEBERG, catalog);
    orders.append(1);
    Publication late = held(Format.ICEBERG);
    orders.append(1);
    sync(Format.ICEBERG);

    assertThatThrownBy(() -> catalog.publish(late))
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e -> assertThat(e.kind()).isEqualTo(TrifoldException.Kind.CONFLICT));
  }

  @Test
  void anotherEnginesCommitIsNeitherWrittenOverNorUnpublished() {
    publish(Format.ICEBERG, catalog);
    String theirs = orders.location() + "/_iceberg/metadata/00002-abc.metadata.json";
    Metastore.setParameter("orders_iceberg", "metadata_location", theirs);
    orders.append(1);

    assertThat(sync(Format.ICEBERG, catalog).catalogError().orElseThrow().code())
        .isEqualTo("catalog_entry_moved");
    assertThatThrownBy(() -> catalog.unpublish(open(Format.ICEBERG).target().place(), "iceberg"))
        .hasMessageContaining("Another engine wrote to it");
    assertThat(entry(Format.ICEBERG).getParameters()).containsEntry("metadata_location", theirs);
  }

  @Test
  void aStoreThatTheServerCannotOpenGetsItsRemedy() {
    Publication local = held(Format.ICEBERG);
    Location elsewhere = Location.parse("unknown://lake/orders");
    Location file = elsewhere.resolve("metadata/v1.metadata.json");
    var moved =
        new Publication(
            local.table(),
            local.target(),
            new TargetCommit(local.synced().position(), elsewhere, file, false),
            local.state(),
            new CatalogEntry.IcebergTable(file, ""),
            local.isNewest());

    assertThatThrownBy(() -> catalog.publish(moved)).hasMessageContaining("store's connector");
  }

  @Test
  void aMissingDatabaseIsNotTakenForAnEmptyOne() {
    assertThatThrownBy(
            () -> Metastore.PROVIDER.open().tables("typo", Set.of("delta"), Metastore.SETTINGS))
        .hasMessageContaining("database typo: it does not exist");
  }

  /** Syncs without telling the catalog, and gives what it would have been told. */
  private Publication held(Format format) {
    sync(format);
    return open(format).publication().orElseThrow();
  }

  private static Publication asking(Publication held, BooleanSupplier isNewest) {
    return new Publication(
        held.table(), held.target(), held.synced(), held.state(), held.entry(), isNewest);
  }

  private static Table entry(Format format) {
    return Metastore.table(DATABASE, "orders_" + format.label().replace('-', '_')).orElseThrow();
  }

  private static List<Partition> partitions() {
    return Metastore.call(client -> client.getPartitions(DATABASE, "orders_hudi", (short) -1));
  }
}
