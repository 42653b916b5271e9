package dev.trifold.iceberg;

import static dev.trifold.spi.FakeSource.CITY;
import static dev.trifold.spi.FakeSource.ID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.TargetSettings;
import dev.trifold.sync.SyncResult;
import dev.trifold.testing.Given;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What schema changes, tags, expiry and other writers do to the history. */
class IcebergHistoryTest extends IcebergFixture {
  @Test
  void switchingOnMappingRenamingAndDroppingKeepTheHistory() {
    Field note = Field.of("note", Simple.STRING);
    source.define(List.of(ID, CITY, note), List.of(CITY)).add(oslo);
    sync();
    Field town = mapped(2, "town", "city", Simple.STRING);
    source
        .define(
            List.of(
                mapped(1, "city", "id", Simple.LONG), town, mapped(4, "note", "col-4", Simple.INT)),
            List.of(town))
        .add();
    assertThat(sync().warnings()).isEmpty();

    assertThat(iceberg().snapshots()).hasSize(2);
    assertThat(iceberg().schema().findField("note").fieldId()).isEqualTo(4);
    assertThat(iceberg().spec().fields().get(0).name()).isEqualTo("town");
    var mapping =
        NameMappingParser.fromJson(iceberg().properties().get("schema.name-mapping.default"));
    assertThat(Stream.of("id", "city", "note", "col-4").map(name -> mapping.find(name).id()))
        .containsExactly(1, 2, 3, 4);
    assertThat(mapping.find("town")).isNull();
  }

  @Test
  void anIdThatComesBackForAnotherColumnRestartsTheHistory() {
    source.define(List.of(mapped(1, "a", "col-a", Simple.LONG)), List.of()).add();
    sync();
    source.define(List.of(mapped(1, "b", "col-b", Simple.STRING)), List.of()).add().add();
    assertThat(sync().warnings()).singleElement().asString().contains("starts over at version 1");
    assertThat(iceberg().snapshots()).hasSize(2);
  }

  @Test
  void aRestartThatWouldDropATagWaitsForAFullSync() {
    source.add(oslo);
    sync();
    target().admin().tags().orElseThrow().tag("audit", OptionalLong.empty(), Optional.empty());
    assertThat(trySync(true).warnings()).isEmpty();
    assertThat(iceberg().refs()).containsKey("audit");

    source
        .define(List.of(Field.of("id", Simple.STRING), CITY), List.of(CITY))
        .commit("OVERWRITE", List.of(lima), List.of(oslo));
    assertThat(trySync(false).error().orElseThrow()).hasMessageContainingAll("audit", "--full");
    assertThat(plan(iceberg().newScan())).containsExactly("a");
    assertThat(trySync(true).warnings()).singleElement().asString().contains("dropped: audit");
    assertThat(plan(iceberg().newScan())).containsExactly("b");
  }

  @Test
  void aTagOutlastsExpiryUntilItsOwnTimeIsUp() {
    settings = Given.settings(OptionalInt.empty(), OptionalInt.of(3));
    source.add(FakeSource.withDeleted(oslo, 1L));
    sync();
    settings = TargetSettings.REMEMBERED;
    target()
        .admin()
        .tags()
        .orElseThrow()
        .tag("month", OptionalLong.of(0), Optional.of(Duration.ofDays(30)));
    source.remove(FakeSource.withDeleted(oslo, 1L));
    IntStream.range(0, 40).forEach(i -> source.add(lima));
    sync();
    assertThat(iceberg().snapshots()).hasSize(4);
    assertThat(iceberg().history()).hasSize(3);
    assertThat(plan(iceberg().newScan().useRef("month"))).containsExactly("a-1");
    assertThat(memory.list(table.resolve("_iceberg/deletes"), "")).hasSize(1);

    clock = Clock.offset(clock, Duration.ofDays(31));
    IntStream.range(0, 10).forEach(i -> source.add(lima));
    sync();
    assertThat(iceberg().refs()).doesNotContainKey("month");
    assertThat(memory.list(table.resolve("_iceberg/deletes"), "")).isEmpty();
  }

  @Test
  void snapshotsExpireOnceVacuumMayHaveTakenTheirFiles() {
    source.add(oslo);
    sync();
    clock = Clock.offset(clock, Duration.ofDays(8));
    source.add(lima).waitFor(Duration.ofDays(8));
    source.add();
    sync();
    assertThat(iceberg().snapshots())
        .extracting(snapshot -> snapshot.summary().get("trifold.delta-version"))
        .containsExactly("1", "2");
  }

  @Test
  void someoneElsesChangeToMainIsReportedAndNeverBuiltOn() {
    source.add(oslo);
    sync();
    source.add(lima);
    sync();
    editMetadata(json -> json.set("current-snapshot-id", json.at("/snapshots/0/snapshot-id")));
    source.add();
    calls.take();
    assertThat(trySync(false).error().orElseThrow().code()).isEqualTo("foreign_commit");
    assertThat(calls.takeChanges()).isEmpty();
    assertThat(trySync(true).error()).isEmpty();
    assertThat(plan(iceberg().newScan())).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1.metadata.json", "00000-1c2f.metadata.json"})
  void aTableThatWeDidNotWriteIsNeitherOverwrittenNorReset(String name) {
    memory.write(metadata.resolve(name), "{\"format-version\":2}".getBytes(UTF_8));
    source.add(oslo);
    assertThat(trySync(true).error().orElseThrow().code()).isEqualTo("foreign_table");
    assertThatThrownBy(() -> target().admin().reset()).hasMessageContaining("did not write");
    assertThat(calls.takeChanges()).isEmpty();
  }

  @Test
  void aNewerStoredFormatIsRefused() {
    source.add(oslo);
    sync();
    editMetadata(json -> json.withObjectProperty("properties").put("trifold.format", "6"));
    assertThat(trySync(true).error().orElseThrow().code()).isEqualTo("newer_format");
  }

  @ParameterizedTest
  @CsvSource({
    "BYTE, LONG, true",
    "FLOAT, DOUBLE, true",
    "INT, DOUBLE, false",
    "DATE, TIMESTAMP_NTZ, false"
  })
  void followsTypeWideningAsFarAsIcebergAllows(Simple from, Simple to, boolean allowed) {
    source.define(List.of(Field.of("c", from)), List.of()).add(source.file(null, "a"));
    sync();
    source
        .define(
            List.of(
                new Field(
                    OptionalInt.empty(),
                    "c",
                    "c",
                    to,
                    true,
                    Optional.empty(),
                    List.of(from),
                    false,
                    false)),
            List.of())
        .add();
    assertThat(trySync(false).status())
        .isEqualTo(allowed ? SyncResult.Status.SYNCED : SyncResult.Status.REFUSED);
    assertThat(iceberg().snapshots()).hasSize(allowed ? 2 : 1);
  }

  @Test
  void warnsOfMappedArraysAndRefusesAHazardousFile() {
    source.define(
        List.of(mapped(1, "tags", "col-1", new Type.ListOf(Field.of("element", Simple.STRING)))),
        List.of());
    DataFile mapped = source.file(null, "mapped");
    source
        .add(mapped)
        .setFooter(
            mapped, file -> List.of(new Hazard(Hazard.Kind.MISSING_INNER_IDS, "tags.element")));
    assertThat(sync().warnings())
        .satisfiesExactly(
            spark -> assertThat(spark).contains("Spark throws on column tags", "Use Trino"),
            duckdb -> assertThat(duckdb).contains("DuckDB gets wrong rows from column tags"));
    DataFile millis = source.file(null, "millis");
    source
        .add(millis)
        .setFooter(millis, file -> List.of(new Hazard(Hazard.Kind.MILLISECONDS, "tags")));
    assertThat(trySync(false).error().orElseThrow().code()).isEqualTo("timestamp_unit");
    assertThat(plan(iceberg().newScan())).hasSize(1);
  }
}
