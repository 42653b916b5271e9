package dev.trifold.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.readers.Finding;
import dev.trifold.readers.Reader;
import dev.trifold.readers.ReaderFault;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetSettings;
import dev.trifold.sync.SyncResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Readers that misread right metadata: who is warned of, refused for, and given copies. */
class ServedReadersTest extends IcebergFixture {
  private static final Type.Field DAY = Type.Field.of("day", Type.Simple.INT);

  private final DataFile zero = inDay(0);
  private final DataFile one = inDay(1);

  ServedReadersTest() {
    source.define(List.of(FakeSource.ID, DAY), List.of(DAY)).findCopiesIn(memory);
  }

  @Test
  void aFaultIsReportedForExactlyAsLongAsALiveFileHasIt() {
    source.add(one);
    assertThat(faults()).containsExactly(ReaderFault.CLICKHOUSE_PARTITION);

    source.add(zero);
    assertThat(faults()).contains(ReaderFault.PYICEBERG_ZERO_PARTITION);
    // Enough commits for manifests to be merged.
    IntStream.range(2, 30).forEach(day -> source.add(inDay(day)));
    assertThat(sync().warnings())
        .anyMatch(
            warning ->
                warning.matches(
                    "PyIceberg before 0.12 gets wrong rows from column day.*--readers spark,trino,pyiceberg.*"));

    source.remove(zero);
    assertThat(faults()).containsExactly(ReaderFault.CLICKHOUSE_PARTITION);
  }

  @Test
  void aNamedReaderGetsARefusalOrCopiesOfOnlyTheAffectedFiles() {
    settings = TargetSettings.REMEMBERED.serving(Optional.of(Set.of(Reader.PYICEBERG)));
    source.add(one);
    sync();
    settings = TargetSettings.REMEMBERED;
    source.add(zero);
    assertThat(trySync(false).error().orElseThrow().code()).isEqualTo("reader_misreads");

    settings = TargetSettings.REMEMBERED.rewriting(Optional.of(Rewrite.NEEDED));
    assertThat(sync().copied().files()).isEqualTo(1);
    assertThat(faults()).noneMatch(fault -> fault.reader() == Reader.PYICEBERG);

    settings =
        TargetSettings.REMEMBERED.serving(Optional.of(Set.of(Reader.PYICEBERG, Reader.CLICKHOUSE)));
    assertThat(sync().copied().files()).isEqualTo(1);
    assertThat(faults()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRenameThatANamedReaderWouldMissIsRefusedOrCopied(boolean copies) {
    settings =
        TargetSettings.REMEMBERED
            .serving(Optional.of(Set.of(Reader.CLICKHOUSE)))
            .rewriting(Optional.of(copies ? Rewrite.NEEDED : Rewrite.NEVER));
    DataFile old = source.file(null, "old");
    source.define(List.of(mapped(1, "id", "id", Type.Simple.LONG)), List.of()).add(old);
    source.setFooter(old, file -> List.of(new Hazard(Hazard.Kind.NO_FIELD_IDS, "")));
    assertThat(sync().copied().files()).isZero();

    source.define(List.of(mapped(1, "key", "id", Type.Simple.LONG)), List.of()).add();

    SyncResult result = trySync(false);
    assertThat(result.status())
        .isEqualTo(copies ? SyncResult.Status.SYNCED : SyncResult.Status.REFUSED);
    assertThat(result.copied().files()).isEqualTo(copies ? 1 : 0);
  }

  @Test
  void theNameMappingHasAColumnThatWasDroppedBeforeTheFirstSyncAndGivesItsIdBack() {
    List<Type.Field> all =
        Stream.of("a", "b", "c")
            .map(name -> mapped(name.charAt(0) - 'a' + 1, name, name, Type.Simple.LONG))
            .toList();
    source.define(all, List.of()).add(source.file(null, "abc"));
    source.define(List.of(all.get(0), all.get(2)), List.of()).add();
    sync();
    assertThat(iceberg().schema().findField(mapping().find("b").id())).isNull();

    source.define(all, List.of()).commit("RESTORE", List.of(), List.of());

    assertThat(sync().warnings()).isEmpty();
    assertThat(mapping().find("b").id()).isEqualTo(2);
    assertThat(iceberg().snapshots()).hasSize(2);
  }

  private NameMapping mapping() {
    return NameMappingParser.fromJson(iceberg().properties().get("schema.name-mapping.default"));
  }

  private List<ReaderFault> faults() {
    return sync().readerFaults().stream().map(Finding::fault).toList();
  }

  private DataFile inDay(int day) {
    var file =
        new DataFile(
            table.resolve("day=" + day + "/a.parquet"),
            100,
            OptionalLong.of(10),
            List.of(day),
            List.of(),
            Optional.empty());
    List<Hazard> hazards = new ArrayList<>();
    Hazard.ofAbsentPartition(DAY, day, hazards);
    source.setFooter(file, any -> hazards);
    return file;
  }
}
