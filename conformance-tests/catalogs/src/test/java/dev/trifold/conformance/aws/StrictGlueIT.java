package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.conformance.aws.FakeGlue.Refusal;
import dev.trifold.delta.TestTable;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;
import dev.trifold.spi.Publisher.Publication;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncResult;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.glue.model.Table;

/** Adds what needs a server that checks versions, counts calls, and fails on request. */
class StrictGlueIT extends GlueContract {
  private final FakeGlue server = new FakeGlue();

  @Override
  String endpoint() {
    return server.endpoint();
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
  void aCurrentEntryCostsOneCallAndACommitTwo(Format format) {
    TestTable table = lake.orders();
    lake.publish(table, format);
    server.takeOperations();

    lake.publish(table, format);
    assertThat(server.takeOperations()).containsExactly("GetTable");

    table.append(1);
    lake.publish(table, format);
    assertThat(server.takeOperations()).containsExactly("GetTable", "UpdateTable");
  }

  @Test
  void aPublisherThatIsOvertakenNeverMovesTheEntryBack() {
    TestTable table = lake.orders();
    lake.publish(table, Format.ICEBERG);
    table.append(1);
    Publication early = lake.syncAndPause(table, Format.ICEBERG);
    table.append(1);
    Publication late = lake.syncAndPause(table, Format.ICEBERG);
    server.beforeNext("UpdateTable", () -> lake.publisher.publish(late));

    lake.publisher.publish(early);

    assertThat(lake.metadataLocation()).isEqualTo(late.synced().metadata().toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"CreateTable", "GetPartitions", "BatchCreatePartition", "UpdateTable"})
  void anOvertakenPublisherLeavesTheLaterCommitsPartitions(String overtakenAt) {
    TestTable table = lake.orders();
    Publication early = lake.syncAndPause(table, Format.HUDI);
    GlueFixture.addCities(table, IntStream.of(1));
    table.remove(table.liveFiles().get(0));
    server.beforeNext(overtakenAt, () -> lake.publish(table, Format.HUDI));

    lake.publisher.publish(early);
    assertThat(lake.cities()).contains("lima", "pune", "c1");

    lake.publish(table, Format.HUDI);
    assertThat(lake.cities()).containsExactlyInAnyOrder("lima", "pune", "c1");
  }

  @Test
  void followsAResetThoughTheFileNumbersStartAgain() {
    TestTable table = lake.orders();
    lake.publish(table, Format.ICEBERG);
    table.append(1);
    Publication beforeReset = lake.syncAndPause(table, Format.ICEBERG);
    lake.publisher.publish(beforeReset);

    lake.reset(table, Format.ICEBERG);
    lake.publish(table, Format.ICEBERG);
    lake.publisher.publish(beforeReset);

    assertThat(beforeReset.synced().metadata().name()).isEqualTo("v2.metadata.json");
    assertThat(lake.metadataLocation()).endsWith("/v1.metadata.json");
  }

  @Test
  void followsATableThatWasMadeAgainWithOtherPartitionColumns() {
    TestTable old = lake.orders();
    Publication stale = lake.syncAndPause(old, Format.HUDI);
    lake.publisher.publish(stale);
    lake.stores.deleteTree(old.location());

    lake.publish(TestTable.create(lake.stores, old.location()), Format.HUDI);
    lake.publisher.publish(stale);

    assertThat(lake.entry("orders_hudi").partitionKeys()).isEmpty();
    assertThat(lake.cities()).isEmpty();
  }

  @Test
  void aMovedMetadataLocationBlocksPublishingUntilTheEntryIsDeleted() {
    TestTable table = lake.orders();
    lake.publish(table, Format.ICEBERG);
    String theirs = table.location() + "/_iceberg/metadata/00001-athena.metadata.json";
    lake.stores.write(
        Location.parse(theirs), lake.stores.read(Location.parse(lake.metadataLocation())));
    setParameter("metadata_location", theirs);
    table.append(1);

    assertThat(lake.sync(table, Format.ICEBERG).catalogError().orElseThrow())
        .hasMessageContainingAll(theirs, "aws glue delete-table");
    assertThat(lake.statusWarnings(table, Format.ICEBERG))
        .singleElement()
        .asString()
        .contains(theirs);
    assertThat(lake.metadataLocation()).isEqualTo(theirs);

    lake.client.deleteTable(request -> request.databaseName(lake.database).name("orders_iceberg"));
    lake.publish(table, Format.ICEBERG);
    assertThat(lake.metadataLocation()).endsWith("/v2.metadata.json");
  }

  @Test
  void keepsOthersParametersAndRefusesANewerTrifoldsEntry() {
    TestTable table = lake.orders();
    lake.publish(table, Format.ICEBERG);
    setParameter("team", "sales");
    table.append(1);
    lake.publish(table, Format.ICEBERG);
    assertThat(lake.entry("orders_iceberg").parameters()).containsEntry("team", "sales");

    setParameter("trifold.entry-version", "2");
    assertThat(lake.sync(table, Format.ICEBERG).catalogError())
        .map(TrifoldException::code)
        .contains("glue_entry_newer");
  }

  @Test
  void twoTablesWithOneNameAreReported() {
    TestTable first = lake.orders();
    TestTable second = TestTable.create(lake.stores, lake.bucket.resolve("eu/Orders"));
    lake.publish(first, Format.ICEBERG);

    assertThat(lake.sync(second, Format.ICEBERG).catalogError().orElseThrow())
        .hasMessageContainingAll(
            first.location().toString(), second.location().toString(), "{parent}");
    assertThat(lake.metadataLocation()).startsWith(first.location().toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UpdateTable", "GetPartitions", "BatchCreatePartition", "BatchDeletePartition"})
  void anOutageDoesNotStopTheSyncShowsInStatusAndHeals(String failing) {
    TestTable table = lake.orders();
    lake.publish(table, Format.HUDI);
    GlueFixture.addCities(table, IntStream.of(1));
    table.remove(table.liveFiles().get(0));
    server.beforeEach(
        operation -> {
          if (operation.equals(failing)) {
            throw new Refusal(500, "InternalServiceException", "down");
          }
        });

    SyncResult result = lake.sync(table, Format.HUDI);
    assertThat(result.version()).hasValue(table.version());
    assertThat(result.catalogError()).map(TrifoldException::code).contains("glue_unavailable");
    assertThat(lake.statusWarnings(table, Format.HUDI))
        .anyMatch(warning -> warning.contains("Glue table"));

    server.beforeEach(operation -> {});
    assertThat(lake.publish(table, Format.HUDI).commits()).isZero();
    assertThat(lake.cities()).containsExactlyInAnyOrder("lima", "pune", "c1");
    assertThat(lake.statusWarnings(table, Format.HUDI))
        .noneMatch(warning -> warning.contains("Glue table"));
  }

  @ParameterizedTest
  @CsvSource({
    "AccessDeniedException, access_denied",
    "ExpiredTokenException, credentials_expired",
    "InvalidSignatureException, credentials_rejected"
  })
  void aRefusalRepeatsNoSecret(String reply, String code) {
    server.beforeEach(
        operation -> {
          throw new Refusal(400, reply, "The canonical string was\nx-amz-security-token:hunter2");
        });

    TrifoldException error = lake.sync(lake.orders(), Format.ICEBERG).catalogError().orElseThrow();

    assertThat(error.code()).isEqualTo(code);
    assertThat(error).hasNoCause().hasMessageNotContaining("hunter2");
  }

  @Test
  void aColumnNameThatGlueWouldRejectDoesNotBlockTheTable() {
    TestTable table = lake.orders();
    table.setExtraColumns("two\nlines", "long".repeat(100));

    lake.publish(table, Format.ICEBERG);

    assertThat(lake.entry("orders_iceberg").storageDescriptor().columns().get(2).name())
        .isEqualTo("two\\nlines");
  }

  private void setParameter(String key, String value) {
    Table entry = lake.entry("orders_iceberg");
    Map<String, String> parameters = new HashMap<>(entry.parameters());
    parameters.put(key, value);
    lake.client.updateTable(
        request ->
            request
                .databaseName(lake.database)
                .versionId(entry.versionId())
                .skipArchive(true)
                .tableInput(
                    input ->
                        input
                            .name(entry.name())
                            .storageDescriptor(entry.storageDescriptor())
                            .parameters(parameters)));
  }
}
