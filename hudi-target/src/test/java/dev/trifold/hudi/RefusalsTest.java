package dev.trifold.hudi;

import static dev.trifold.hudi.Versions.TABLE;
import static dev.trifold.hudi.Versions.added;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.Advice;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.FileChange;
import dev.trifold.model.Hazard;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Type.Simple;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
  private static final Field ID = Field.of("id", Simple.LONG);

  private final Versions table = new Versions();

  @ParameterizedTest
  @ValueSource(strings = {"a-b", "a b", "a.b", "1st", "_hoodie_commit_time", "_HOODIE_x"})
  void refusesNamesThatHudiCannotHave(String name) {
    assertRefused("hudi_column_name", Field.of(name, Simple.INT));
  }

  @Test
  void refusesTypesThatHudiLacksAtAnyDepth() {
    var map = new Type.MapOf(Field.of("key", Simple.INT), Field.of("value", Simple.INT));
    assertRefused("hudi_map_key", Field.of("a", new Type.ListOf(Field.of("element", map))));
    assertRefused("hudi_variant", struct(Field.of("v", Simple.VARIANT)));
  }

  @Test
  void refusesColumnMappingOnlyWhereNamesDiffer() {
    assertRefused("hudi_column_mapping", struct(field("col-1", Simple.INT, List.of())));

    assertThat(commit(List.of(field("a", Simple.INT, List.of())), List.of()).warnings()).isEmpty();
  }

  @Test
  void refusesOnlyTheHazardsThatItsReadersMind() {

    assertThat(refusedHazards(field("a", Simple.INT, List.of())))
        .containsExactlyInAnyOrder(
            Hazard.Kind.FOUND_ONLY_BY_ID,
            Hazard.Kind.FOREIGN_FIELD_IDS,
            Hazard.Kind.NANOSECONDS,
            Hazard.Kind.NARROWER_FLOAT,
            Hazard.Kind.MISREAD_FORM);
  }

  private List<Hazard.Kind> refusedHazards(Field column) {
    Target target = table.target();
    Versions.commit(target, state(List.of(column), List.of()), Mode.SNAPSHOT, List.of());
    List<Hazard.Kind> refused = new ArrayList<>();
    for (Hazard.Kind kind : Hazard.Kind.values()) {
      try {
        table
            .admin()
            .readBack()
            .hazardCheck()
            .accept(
                Versions.added(TABLE.resolve("f.parquet"), 1, List.of())
                    .file()
                    .having(List.of(new Hazard(kind, "a"))));
      } catch (TrifoldException e) {
        refused.add(kind);
      }
    }
    return refused;
  }

  @Test
  void leavesTheFolderToUniForm() {
    var state =
        new TableState(
            table.position(0),
            Versions.SCHEMA,
            List.of(),
            List.of(),
            Optional.empty(),
            Duration.ZERO,
            Set.of("iceberg", "hudi"),
            false);
    assertRefused(
        "hudi_uniform", () -> Versions.commit(table.target(), state, Mode.SNAPSHOT, List.of()));
    assertThat(table.stored()).isEmpty();
  }

  @Test
  void refusesOnlyTheWideningsThatHudiMisreads() {
    assertRefused("hudi_type_widening", field("a", Simple.DOUBLE, List.of(Simple.FLOAT)));
    assertRefused("hudi_type_widening", field("a", Simple.TIMESTAMP_NTZ, List.of(Simple.DATE)));

    assertThat(warnings(field("a", Simple.LONG, List.of(Simple.INT))))
        .singleElement()
        .asString()
        .contains("column a", "enableVectorizedReader=false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TIMESTAMP", "TIMESTAMP_NTZ", "BINARY"})
  void refusesPartitionTypesThatFoldersDoNotKeep(String type) {
    Field column = Field.of("p", Simple.valueOf(type));
    assertRefused("hudi_partition_type", () -> commit(List.of(column), List.of(column)));
  }

  @ParameterizedTest
  @CsvSource({
    "p=a%20b/f.parquet, a b, hudi_partition_folder",
    "p=a:b/f.parquet, a:b, hudi_partition_folder",
    "p=a%3ab/f.parquet, a:b, hudi_partition_folder",
    "P=a/f.parquet, a, hudi_partition_folder",
    "Xy/f.parquet, a, hudi_partition_folder",
    "f.parquet, a, hudi_partition_folder",
    "p=/f.parquet, , hudi_partition_folder",
    "p=__HIVE_DEFAULT_PARTITION__/f.parquet, __HIVE_DEFAULT_PARTITION__, hudi_partition_value",
    "p=__HIVE_DEFAULT_PARTITION__/f.parquet, '', hudi_partition_value",
    "p=a/f.bin, a, hudi_file_name",
    "../other/p=a/f.parquet, a, hudi_file_outside_table"
  })
  void refusesAFileThatHudiWouldNotFindByItsValue(String path, String value, String code) {
    Field column = Field.of("p", Simple.STRING);
    FileChange file = added(TABLE.resolve(path), 1, Arrays.asList(value));
    assertRefused(code, () -> commit(List.of(column), List.of(column), file));
  }

  @Test
  void readsBackEveryPartitionValueThatItTakes() {
    List<Field> columns =
        List.of(
            Field.of("s", Simple.STRING),
            Field.of("n", Simple.SHORT),
            Field.of("d", Simple.DATE),
            Field.of("m", new Type.Decimal(5, 2)),
            Field.of("größe", Simple.DOUBLE),
            Field.of("b", Simple.BOOLEAN));
    List<Object> values = Arrays.asList("a/b% é+", null, -1, new BigDecimal("1.50"), 1e10, true);
    Location file =
        TABLE.resolve(
            "s=a%2Fb%25 é+/n=__HIVE_DEFAULT_PARTITION__/d=1969-12-31/m=1.50/größe=1.0E10/b=true/f_1.parquet");

    commit(columns, columns, added(file, 1, values));

    ReadBack.Listed listed = table.admin().readBack().files().next().orElseThrow();
    assertThat(listed.location()).isEqualTo(file);
    assertThat(listed.partition()).isEqualTo(values);
    assertThat(Versions.partitionsOf(table.target()).get(0).values())
        .startsWith("a/b% é+", "__HIVE_DEFAULT_PARTITION__");
  }

  @Test
  void aDeletionVectorLateInALargeFirstSyncLeavesNothing() {
    List<FileChange> files = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      files.add(added(TABLE.resolve(i + ".parquet"), 1, List.of()));
    }
    DeletionVector vector =
        new DeletionVector() {
          @Override
          public String id() {
            return "v";
          }

          @Override
          public long cardinality() {
            return 1;
          }

          @Override
          public PrimitiveIterator.OfLong positions() {
            return LongStream.of(0).iterator();
          }
        };
    files.add(
        new FileChange.Added(
            new DataFile(
                TABLE.resolve("dv.parquet"),
                1,
                OptionalLong.empty(),
                List.of(),
                List.of(),
                Optional.of(vector))));

    assertRefused(
        "hudi_deletion_vectors",
        () -> commit(List.of(), List.of(), files.toArray(FileChange[]::new)));
  }

  @Test
  void refusesOtherPartitionColumnsButFollowsAWiderOne() {
    table.then("1a").sync(table.target());
    Field text = Field.of("day", Simple.STRING);
    Field wider = Field.of("day", Simple.LONG);

    for (List<Field> by : List.of(List.<Field>of(), List.of(text), List.of(ID))) {
      Versions.assertFails(
          () -> commit(List.of(text), by),
          TrifoldException.Kind.UNSUPPORTED,
          "hudi_partitioning_changed");
    }
    assertThat(table.checkedVersion()).isZero();

    commit(List.of(wider), List.of(wider), added(Versions.locationOf("1a"), 100, List.of(1L)));
    assertThat(table.admin().readBack().files().next().orElseThrow().partition())
        .containsExactly(1L);
  }

  @Test
  void warnsOfWhatAReaderThrowsOnOrShowsOtherwise() {
    var padded =
        new Field(
            OptionalInt.empty(),
            "c",
            "c",
            Simple.STRING,
            true,
            Optional.empty(),
            List.of(),
            true,
            false);

    assertThat(warnings(struct(Field.of("b", Simple.BYTE))))
        .singleElement()
        .asString()
        .contains("s.b");
    assertThat(warnings(Field.of("t", Simple.TIMESTAMP_NTZ)))
        .singleElement()
        .asString()
        .contains("0.15");
    assertThat(warnings(padded)).singleElement().asString().contains("CHAR");
    assertThat(warnings(Field.of("n", Simple.LONG))).isEmpty();
  }

  private static Field struct(Field inner) {
    return Field.of("s", new Type.Struct(List.of(inner)));
  }

  private static Field field(String physicalName, Type type, List<Type> formerTypes) {
    return new Field(
        OptionalInt.of(1),
        "a",
        physicalName,
        type,
        true,
        Optional.empty(),
        formerTypes,
        false,
        false);
  }

  private TableState state(List<Field> columns, List<Field> partitionBy) {
    List<Field> all = new ArrayList<>(columns);
    all.add(ID);
    return table.state(1, new Type.Struct(all), partitionBy);
  }

  private List<String> warnings(Field column) {
    commit(List.of(column), List.of());
    return ((Explaining) table.target())
        .warnings(state(List.of(column), List.of())).stream().map(Advice::toString).toList();
  }

  private Write.Committed commit(
      List<Field> columns, List<Field> partitionBy, FileChange... files) {
    return Versions.commit(
        table.target(), state(columns, partitionBy), Mode.SNAPSHOT, List.of(files));
  }

  private void assertRefused(String code, Field column) {
    assertRefused(code, () -> commit(List.of(column), List.of()));
  }

  private void assertRefused(String code, Runnable sync) {
    Versions.assertFails(sync, TrifoldException.Kind.UNSUPPORTED, code);
    assertThat(table.stored()).isEmpty();
  }
}
