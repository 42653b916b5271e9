package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.TargetSync;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class MirrorPartitionsTest extends MirrorFixture {
  private static final String MARKER = ".hoodie_partition_metadata";

  @Test
  void copiesLieInTheirPartitionsFolders() {
    source.add(oslo, source.file("a/b=c", "d"));
    sync();
    source.add(lima);
    sync();

    assertThat(foldersOf(storedCopies()))
        .containsExactly("city=a%2Fb%3Dc", "city=lima", "city=oslo");
    assertThat(foldersWith(MARKER)).isEqualTo(foldersOf(storedCopies()));
    assertThat(process(memory).publication().orElseThrow().entry().listedPartitions())
        .map(CatalogEntry.Partition::values)
        .containsExactly(List.of("a/b=c"), List.of("lima"), List.of("oslo"));
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"\\N", "__HIVE_DEFAULT_PARTITION__", "padded "})
  void aValueThatAReaderMisreadsMovesAllCopiesIntoOneFolderForGood(String city) {
    keep(1, Duration.ZERO);
    source.add(oslo);
    sync();
    DataFile odd =
        new DataFile(
            table.resolve("odd.parquet"),
            oslo.bytes(),
            oslo.rows(),
            Collections.singletonList(city),
            oslo.stats(),
            Optional.empty());
    source.add(odd);

    assertThat(sync().warnings()).anyMatch(warning -> warning.contains("has no partitions now"));

    assertThat(foldersOf(storedCopies())).containsExactly("_hudi");
    assertThat(foldersWith(MARKER)).isEmpty();
    assertThat(foldersWith("register-this-table-again")).containsExactly("city=oslo");
    source.remove(odd);
    assertThat(sync().copied().files()).isZero();
    syncFully();
    assertThat(foldersOf(storedCopies())).containsExactly("city=oslo");
    assertThat(foldersWith("register-this-table-again")).containsExactly("_hudi");
  }

  @Test
  void theChoiceIsRememberedAndAChangeSurvivesACrashAtEveryCall() {
    source.add(oslo, lima);
    for (int nth = 1; ; nth++) {
      choose("off");
      sync();
      settings = TargetSettings.REMEMBERED;
      assertThat(sync().commits()).isZero();
      assertThat(target(memory).admin().readBack().partitionBy()).isEmpty();
      choose("on");
      boolean crashed = crashBefore(nth, "");
      sync();
      assertThat(target(memory).admin().readBack().partitionBy()).containsExactly("city");
      if (!crashed) {
        assertThat(nth).isGreaterThan(10);
        return;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"oslo, _hudi", "12, id=7"})
  void foldersOfEarlierPartitionsThatSparkCannotParseRuleNewOnesOut(String city, String folder) {
    DataFile old = source.file(city, "a");
    source.add(old);
    sync();
    source.define(List.of(FakeSource.CITY, FakeSource.ID), List.of(FakeSource.ID));
    var next =
        new DataFile(
            table.resolve("b.parquet"),
            oslo.bytes(),
            oslo.rows(),
            List.of(7L),
            oslo.stats(),
            Optional.empty());
    source.commit("REPLACE", List.of(next), List.of(old));
    keep(1, Duration.ZERO);

    sync();

    assertThat(foldersOf(storedCopies())).containsExactly(folder);
  }

  @Test
  void aLostMarkerIsRepaired() {
    source.add(oslo, lima);
    sync();
    memory.delete(List.of(folder.resolve("city=lima/" + MARKER)));

    sync();

    assertThat(foldersWith(MARKER)).containsExactly("city=lima", "city=oslo");
  }

  @Test
  void erasureLeavesNoFolderWithAVacuumedValue() {
    source.add(oslo, lima);
    sync();
    source.remove(lima);
    sync();
    source.vacuum(lima);

    sync();

    assertThat(filesBelow(folder)).noneMatch(file -> file.path().contains("lima"));
  }

  @Test
  void aCatalogGetsANewPartitionBeforeReadersGetItsRows() {
    source.add(oslo);
    sync();
    source.add(lima);
    var catalog = new RecordingCatalog();
    var sync = new TargetSync(source, source.files(), target(memory), List.of(catalog));

    catalog.isDown = true;
    assertThat(sync.run(SyncOptions.DEFAULT).error()).isPresent();
    assertReadsVersion(0);
    catalog.isDown = false;
    assertThat(sync.run(SyncOptions.DEFAULT).error()).isEmpty();
    source.add(source.file("lima", "more"));
    sync.run(SyncOptions.DEFAULT);

    assertThat(catalog.early).containsExactly("[city=lima, city=oslo] at version 0");
  }

  @Test
  void aBacklogCopiesOnlyTheVersionsThatAreKept() {
    keep(2, GRACE);
    source.add(oslo, pune);
    sync();
    DataFile held = oslo;
    for (long row = 0; row < 6; row++) {
      DataFile next =
          FakeSource.withDeleted(oslo, LongStream.rangeClosed(0, row).boxed().toArray(Long[]::new));
      source.commit("DELETE", List.of(next), List.of());
      held = next;
      if (row == 1) {
        DataFile thinned = FakeSource.withDeleted(pune, 1L);
        source.add(lima, thinned).remove(lima, thinned);
      }
    }

    assertThat(sync().copied().files()).isEqualTo(2);

    assertThat(source.liveAt(8)).containsExactly(held);
    assertThat(target(memory).admin().history())
        .map(TargetAdmin.Kept::version)
        .containsExactly(7L, 8L);
  }

  private void choose(String partitions) {
    settings =
        new TargetSettings(
            Map.of("mirror_partitions", partitions),
            OptionalInt.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Duration.ZERO,
            false);
  }

  private List<String> foldersWith(String name) {
    return foldersOf(
        filesBelow(folder).stream().filter(file -> file.name().contains(name)).toList());
  }

  private static List<String> foldersOf(List<Location> files) {
    return files.stream().map(file -> file.parent().name()).distinct().sorted().toList();
  }

  private final class RecordingCatalog implements Publisher {
    final List<String> early = new ArrayList<>();
    boolean isDown;

    @Override
    public void addPartitions(Publication publication) {
      if (isDown) {
        throw TrifoldException.failed(ErrorCode.ACCESS_DENIED, "No.", "");
      }
      early.add(
          publication.entry().listedPartitions().stream()
                  .map(CatalogEntry.Partition::folder)
                  .toList()
              + " at version "
              + target(memory).admin().readBack().position().version());
    }

    @Override
    public String address() {
      return "catalog";
    }

    @Override
    public String entryName(Location of, String target) {
      return target;
    }

    @Override
    public void publish(Publication publication) {}

    @Override
    public void inspect(Publication publication) {}

    @Override
    public Optional<String> unpublish(TargetPlace place, String target) {
      return Optional.empty();
    }
  }
}
