package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.aws.AwsKeys;
import dev.trifold.catalog.Catalog;
import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.store.objects.ObjectStorage;
import dev.trifold.store.s3.S3Provider;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Partition;
import software.amazon.awssdk.services.glue.model.Table;

/** A bucket, a Glue database of the same name, and the product wired to both. */
final class GlueFixture implements AutoCloseable {
  final Location bucket = Servers.S3.newBucket();
  final String database = bucket.authority().replace('-', '_');
  final ObjectStorage stores = new S3Provider(Environment.ofProcess()).open(Servers.S3.settings());
  final Catalog glue = Jobs.PLUGINS.catalogs().get(0).open();
  final Settings settings;
  final Publisher publisher;
  final GlueClient client;

  GlueFixture(String endpoint) {
    settings =
        Settings.NONE
            .with(AwsKeys.REGION, "us-east-1")
            .with(new Setting<>("glue.endpoint", ConfigNode::text), endpoint);
    publisher = glue.publisher(database, settings);
    client =
        GlueClient.builder()
            .endpointOverride(URI.create(endpoint))
            .region(Region.US_EAST_1)
            .credentialsProvider(() -> AwsBasicCredentials.create("test", "test"))
            .build();
    client.createDatabase(request -> request.databaseInput(input -> input.name(database)));
  }

  /** A table called orders, with a file in each of three cities. */
  TestTable orders() {
    TestTable table = TestTable.createPartitioned(stores, bucket.resolve("orders"));
    table.append(3);
    return table;
  }

  /** Commits one file for each city. Nothing here opens the files, so none is written. */
  static void addCities(TestTable table, IntStream cities) {
    table.commitCities("add", cities);
  }

  static void removeCities(TestTable table, IntStream cities) {
    table.commitCities("remove", cities);
  }

  SyncResult sync(TestTable table, Format format) {
    return synced(open(table, format, List.of(publisher)));
  }

  /** Syncs and publishes, which must both succeed. */
  SyncResult publish(TestTable table, Format format) {
    SyncResult result = sync(table, format);
    assertThat(result.catalogError()).isEmpty();
    return result;
  }

  /** Syncs, and gives what a syncer that is then paused would publish later. */
  Publisher.Publication syncAndPause(TestTable table, Format format) {
    TargetSync sync = open(table, format, List.of());
    synced(sync);
    Publisher.Publication held = sync.publication().orElseThrow();
    List<CatalogEntry.Partition> partitions = held.entry().listedPartitions();
    return format == Format.ICEBERG
        ? held
        : new Publisher.Publication(
            held.table(),
            held.target(),
            held.synced(),
            held.state(),
            new CatalogEntry.HudiTable(true, () -> partitions),
            held.isNewest());
  }

  /** Those about the catalog. */
  List<String> statusWarnings(TestTable table, Format format) {
    List<String> warnings =
        new ArrayList<>(open(table, format, List.of(publisher)).status().warnings());
    warnings.removeAll(open(table, format, List.of()).status().warnings());
    return warnings;
  }

  void reset(TestTable table, Format format) {
    open(table, format, List.of()).target().admin().reset();
  }

  Table entry(String name) {
    return client.getTable(request -> request.databaseName(database).name(name)).table();
  }

  String metadataLocation() {
    return entry("orders_iceberg").parameters().get("metadata_location");
  }

  List<Partition> partitions() {
    return client
        .getPartitionsPaginator(request -> request.databaseName(database).tableName("orders_hudi"))
        .stream()
        .flatMap(page -> page.partitions().stream())
        .toList();
  }

  List<String> cities() {
    return partitions().stream().map(partition -> partition.values().get(0)).toList();
  }

  @Override
  public void close() {
    client.close();
    glue.close();
    stores.close();
  }

  private TargetSync open(TestTable table, Format format, List<Publisher> publishers) {
    return Jobs.of(
            table.location(),
            TargetSettings.REMEMBERED,
            new SyncContext(stores, ParallelCalls.NONE, Clock.systemUTC()))
        .publishingTo(publishers)
        .open(format.provider());
  }

  private static SyncResult synced(TargetSync sync) {
    SyncResult result = sync.run(SyncOptions.DEFAULT);
    assertThat(result.error()).isEmpty();
    return result;
  }
}
