package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.TestTable;
import dev.trifold.hudi.source.HudiWriter;
import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.storage.Location;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The daemon on Iceberg and Hudi tables. */
class OtherSourcesTest extends DaemonFixture {
  private final Location berg = Location.parse("s3://lake/sales/berg");
  private final IcebergWriter iceberg = IcebergWriter.create(bucket.storage(), berg, 2);
  private final HudiWriter hudi =
      HudiWriter.create(bucket.storage(), Location.parse("s3://lake/sales/hoodie"));

  @Test
  void itFindsAndFollowsThemOnlyIfItIsToldTo() {
    assertThat(start("prefixes: [s3://lake]").paths()).isEmpty();
    Client daemon = start("defaults: {poll: 20ms, from: [iceberg, hudi]}\nprefixes: [s3://lake]");

    iceberg.append("oslo", 1);
    daemon.awaitVersion("sales.berg", 2);
    iceberg.append("oslo", 2);
    daemon.awaitVersion("sales.berg", 3);

    assertThat(daemon.table("sales.berg").get("source_format").asText()).isEqualTo("iceberg");
    assertThat(daemon.table("sales.berg").findValuesAsText("target")).containsExactly("delta");
    assertThat(daemon.table("sales.hoodie").findValuesAsText("target"))
        .containsExactly("iceberg", "delta");
    assertThat(daemon.get("/iceberg/v1/namespaces/sales/tables").findValuesAsText("name"))
        .containsExactly("hoodie");
  }

  @Test
  void aLoadOfAHudiTableHasItsNewestCommitThoughNoPollSawIt() {
    hudi.append(List.of(TestTable.DATA));
    Client daemon = start("tables: [{path: s3://lake/sales/hoodie, poll: 1d}]");
    assertThat(recordsIn(daemon)).isEqualTo("10");

    hudi.append(List.of(TestTable.DATA, TestTable.DATA));

    assertThat(recordsIn(daemon)).isEqualTo("30");
  }

  @Test
  void aTargetThatTheSourceCannotHaveIsRefusedBesideTheOthers() {
    Client daemon = start("tables: [{path: s3://lake/sales/berg, to: [delta, hudi]}]");

    Client.eventually(
        () ->
            assertThat(daemon.table("sales.berg").get("targets"))
                .map(target -> target.get("target").asText() + " " + target.get("state").asText())
                .containsExactlyInAnyOrder("delta current", "hudi refused"));
  }

  private static String recordsIn(Client daemon) {
    JsonNode table = daemon.get("/iceberg/v1/namespaces/sales/tables/hoodie");
    JsonNode snapshots = table.at("/metadata/snapshots");
    return snapshots
        .path(snapshots.size() - 1)
        .at("/summary/total-records")
        .asText(table.toString());
  }
}
