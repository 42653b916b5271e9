package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.TestTable;
import dev.trifold.hudi.source.HudiWriter;
import dev.trifold.iceberg.source.IcebergWriter;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on a lake with a Delta, an Iceberg and a Hudi table. */
class DirectionsTest extends CommandFixture {
  private String berg;
  private String hoodie;
  private IcebergWriter iceberg;
  private HudiWriter hudi;
  private DataFile first;

  @BeforeEach
  void writeTheOtherTables() throws IOException {
    berg = lake.toRealPath().resolve("berg").toString();
    hoodie = lake.toRealPath().resolve("hoodie").toString();
    iceberg = IcebergWriter.create(storage, Location.parse(berg), 2);
    first = iceberg.append("oslo", 1, 2, 3);
    hudi = HudiWriter.create(storage, Location.parse(hoodie));
    hudi.append(List.of(TestTable.DATA));
  }

  @Test
  void everyCommandWorksOnEachSourceAndUninstallLeavesNoTrace() throws IOException {
    List<String> before = namesInTheLake();
    for (String source : List.of(berg, hoodie)) {
      assertThat(succeed("check", source)).contains("delta takes 1 of 1 table");
      assertThat(succeed("status", source)).contains("(delta): absent");
      assertThat(succeed("sync", source))
          .contains("(delta): synced to version", "format(\"delta\")");
      assertThat(succeed("sync", source)).contains("(delta): current");
      assertThat(succeed("verify", source, "--footers"))
          .contains("(delta): ok, equal to " + (source.equals(berg) ? "Iceberg" : "Hudi"));
      assertThat(run("history", source, "--json").json()).isNotEmpty();
      assertThat(succeed("purge", source)).contains("(delta): purged, and holds only version");
      for (String engine : List.of("spark", "trino", "athena")) {
        assertThat(succeed("ddl", source, "--to=delta", "--engine", engine))
            .contains(source + (source.equals(berg) ? "/_delta" : "/.hoodie/.trifold/delta"));
      }
      assertThat(succeed("uninstall", source, "--yes")).contains("(delta): removed");
    }

    assertThat(namesInTheLake()).isEqualTo(before);
  }

  @Test
  void aSearchTakesOnlyDeltaTablesUnlessItIsToldMoreAndNeverOurOwn() {
    assertThat(synced("sync", lake.toString()))
        .containsExactlyInAnyOrder("trips iceberg", "trips hudi");
    for (int again = 0; again < 2; again++) {
      assertThat(synced("sync", lake.toString(), "--from", "Delta, iceberg,hudi"))
          .containsExactlyInAnyOrder(
              "trips iceberg", "trips hudi", "berg delta", "hoodie iceberg", "hoodie delta");
    }

    for (String ours :
        List.of(path + "/_iceberg", berg + "/_delta", hoodie + "/.hoodie/.trifold/iceberg")) {
      Ran ran = run("sync", ours);
      assertThat(ran.status()).as("%s", ran).isNotZero();
      assertThat(ran.err()).contains("Trifold");
    }
  }

  @Test
  void aTargetThatTheSourceCannotHaveStopsNoOther() {
    Ran ran = run("sync", berg, "--to", "delta,hudi,hudi-mirror");

    assertThat(ran.status()).isEqualTo(3);
    assertThat(ran.out()).contains("(delta): synced", "(hudi-mirror): synced");
    assertThat(ran.err()).hasLineCount(1).contains("(hudi): refused", "--to hudi-mirror");
    assertThat(run("sync", path, "--to", "delta").err()).contains("is a Delta table already");
  }

  @Test
  void aMetadataFileStandsInForTheVersionHint() {
    String second = iceberg.metadataFile();
    iceberg.append("lima", 4);
    storage.delete(List.of(Location.parse(berg).resolve("metadata/version-hint.text")));

    assertThat(run("sync", berg).err()).contains("no version hint", "--source-entry");
    assertThat(succeed("sync", second)).contains("synced to version 2");
    assertThat(succeed("sync", iceberg.metadataFile())).contains("synced to version 3");
  }

  @Test
  void aLogAtTheRootStaysThereAndIsNoSource() {
    succeed("sync", berg, "--delta-at-root");
    iceberg.append("lima", 4);

    assertThat(succeed("sync", berg)).contains("(delta): synced to version 3");
    assertThat(Path.of(berg, "_delta")).doesNotExist();
    assertThat(Path.of(berg, "_delta_log/00000000000000000001.json"))
        .content()
        .contains("\"path\":\"data/city=lima/");
    assertThat(synced("sync", lake.toString()))
        .containsExactlyInAnyOrder("trips iceberg", "trips hudi");
    assertThat(run("sync", berg, "--delta-at-root=false").err()).contains("would not follow it");
  }

  @Test
  void anOutputLeavesTheSourcesFolderAsItIs(@TempDir Path elsewhere) {
    List<StoredFile> before = filesIn(Location.of(lake));
    String output = "--output=" + elsewhere + "/{table}/{target}";

    for (String source : List.of(berg, hoodie)) {
      succeed("sync", source, output);
      assertThat(succeed("verify", source, output)).contains("(delta): ok");
    }

    assertThat(filesIn(Location.of(lake))).isEqualTo(before);
    assertThat(synced("sync", elsewhere.toString(), "--from=delta,iceberg,hudi")).isEmpty();
  }

  @Test
  void whatTheSourceHasExpiredLeavesTheDeltaLog() {
    iceberg.append("secret", 77);
    succeed("sync", berg, "--rewrite=all");
    iceberg.table().newDelete().deleteFromRowFilter(Expressions.equal("city", "secret")).commit();
    succeed("sync", berg);
    assertThat(holdingTheSecret()).isNotEmpty();

    iceberg.append("lima", 4);
    iceberg.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    succeed("sync", berg);

    assertThat(holdingTheSecret()).isEmpty();
    assertThat(succeed("verify", berg)).contains("ok, equal to Iceberg version 6 in 2 files");
  }

  @Test
  void equalityDeletesBecomeAVector() throws IOException {
    succeed("sync", berg);
    iceberg.table().newRowDelta().addDeletes(iceberg.equalityDeletes("oslo", 2, 3)).commit();
    succeed("sync", berg);

    assertThat(Path.of(berg, "_delta/_delta_log/00000000000000000001.json"))
        .content()
        .contains(Location.parse(first.location()).name(), "\"cardinality\":2");
  }

  private List<StoredFile> holdingTheSecret() {
    return filesIn(Location.parse(berg).resolve("_delta")).stream()
        .filter(
            file ->
                !file.isFolder()
                    && new String(storage.read(file.location()), ISO_8859_1).contains("secret"))
        .toList();
  }

  private List<String> namesInTheLake() {
    return filesIn(Location.of(lake)).stream().map(file -> file.location().path()).toList();
  }

  private static List<String> synced(String... args) {
    return run(Stream.concat(Stream.of(args), Stream.of("--json")).toArray(String[]::new))
        .json()
        .stream()
        .filter(line -> line.path("version").isNumber())
        .map(
            line ->
                Path.of(line.get("table").asText()).getFileName()
                    + " "
                    + line.get("target").asText())
        .toList();
  }

  private static String succeed(String... args) {
    Ran ran = run(args);
    assertThat(ran.status()).as("%s", ran).isZero();
    return ran.out();
  }
}
