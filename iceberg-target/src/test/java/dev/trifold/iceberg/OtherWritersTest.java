package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.spi.FakeSource;
import dev.trifold.sync.SyncResult;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.Test;

/** Names, ids and statistics that Spark's Delta writer does not produce. */
class OtherWritersTest extends IcebergFixture {
  private static final Field DOTTED = Field.of("a.b", Type.Simple.LONG);
  private static final Field NESTED =
      Field.of("a", new Type.Struct(List.of(Field.of("b", Type.Simple.LONG))));

  @Test
  void refusesADottedNameBesideTheFieldThatItSpells() {
    source.define(List.of(DOTTED, NESTED), List.of()).add();
    assertThat(trySync(false).error().orElseThrow().code()).isEqualTo("ambiguous_column_name");
  }

  @Test
  void startsOverIfOnlyADroppedColumnHasThatName() {
    source.define(List.of(DOTTED), List.of()).add();
    sync();
    source.define(List.of(NESTED), List.of()).add();

    assertThat(sync().warnings()).singleElement().asString().contains("starts over", "a.b");
    assertThat(
            NameMappingParser.fromJson(iceberg().properties().get(MetadataJson.NAME_MAPPING))
                .find("a", "b")
                .id())
        .isEqualTo(iceberg().schema().findField("a.b").fieldId());
  }

  @Test
  void warnsOfNamesThatSparkKeepsForItself() {
    source.define(List.of(FakeSource.ID, Field.of("_file", Type.Simple.STRING)), List.of()).add();

    assertThat(sync().warnings()).singleElement().asString().contains("Spark", "_file");
    List<Field> reserved =
        Stream.of(
                "_file",
                "_pos",
                "_deleted",
                "_spec_id",
                "_partition",
                "_row_id",
                "_last_updated_sequence_number")
            .map(name -> Field.of(name, Type.Simple.LONG))
            .toList();
    assertThat(reserved)
        .allMatch(column -> !MetadataColumns.nonMetadataColumn(column.name()))
        .hasSameSizeAs(MetadataColumns.metadataFieldIds());
    source.define(reserved, List.of()).add();
    assertThat(sync().readerFaults())
        .singleElement()
        .satisfies(found -> assertThat(found.columns()).hasSameSizeAs(reserved));
  }

  @Test
  void takesAFilesOwnFieldIdsOnlyIfAllAreOurs() {
    assertThat(statusWith(Map.of(List.of("id"), OptionalInt.of(2))))
        .isEqualTo(SyncResult.Status.REFUSED);
    assertThat(statusWith(Map.of(List.of("id"), OptionalInt.empty())))
        .isEqualTo(SyncResult.Status.REFUSED);
    assertThat(
            statusWith(
                Map.of(List.of("id"), OptionalInt.of(1), List.of("extra"), OptionalInt.of(3))))
        .isEqualTo(SyncResult.Status.REFUSED);
    assertThat(statusWith(Map.of(List.of("id"), OptionalInt.of(1))))
        .isEqualTo(SyncResult.Status.SYNCED);
  }

  @Test
  void noMapOfMetricsIsNull() {
    source.define(List.of(FakeSource.ID), List.of());
    source.add(
        source.file(null, "a").with(1, OptionalLong.of(3), List.of(new ColumnStats(1L, 3L, null))));
    sync();

    FileScanTask task = iceberg().newScan().includeColumnStats().planFiles().iterator().next();
    assertThat(task.file().nullValueCounts()).isEmpty();
  }

  private SyncResult.Status statusWith(Map<List<String>, OptionalInt> ids) {
    source
        .add(oslo)
        .setFooter(oslo, file -> List.of(new Hazard(Hazard.Kind.WRITERS_FIELD_IDS, "", ids)));
    return trySync(false).status();
  }
}
