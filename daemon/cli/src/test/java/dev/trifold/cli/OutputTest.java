package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest extends CommandFixture {
  private String out;

  @BeforeEach
  void chooseAnOutput() throws IOException {
    out = lake.toRealPath().resolve("out").toString();
  }

  @Test
  void everyCommandWorksThereAndNothingChangesBesideTheTable() {
    table.deleteRows(table.liveFiles().get(0), 1);
    List<StoredFile> before = filesIn(table.location());

    assertThat(there("check", path, "--json").field("status")).containsExactly("ok");
    assertThat(Path.of(out)).doesNotExist();
    assertThat(there("sync", path, "--json").field("metadata"))
        .singleElement()
        .asString()
        .startsWith(out + "/metadata/");
    assertThat(there("status", path, "--json").field("status")).containsExactly("current");
    assertThat(there("verify", path, "--json").field("status")).containsExactly("ok");
    assertThat(there("tag", path, "audit").status()).isZero();
    JsonNode newest = there("history", path, "--json", "--limit", "1").json().get(0);
    assertThat(newest.get("iceberg_snapshot").isNull()).isFalse();
    assertThat(newest.get("hudi_instant").isNull()).isTrue();
    assertThat(there("ddl", path, "--engine", "trino").out()).contains(out);
    assertThat(there("reset", path, "--to", "iceberg", "--yes").out()).contains("removed");

    assertThat(Path.of(out)).doesNotExist();
    assertThat(filesIn(table.location())).isEqualTo(before);
  }

  @Test
  void aSecondSourceCanNeitherUseNorResetIt() {
    there("sync", path);
    String other = create("other");
    List<StoredFile> before = filesIn(Location.parse(out));

    for (String command : List.of("sync", "status", "verify")) {
      assertThat(there(command, other, "--json").field("code")).containsExactly("output_taken");
    }
    assertThat(there("sync", other, "--full", "--json").field("code"))
        .containsExactly("output_taken");
    assertThat(there("reset", other, "--to", "iceberg", "--yes").err())
        .contains("belongs to the table " + table.location());
    assertThat(there("sync", path, other).status()).isEqualTo(2);
    assertThat(run("sync", other, "--output", out + "/inner", "--json").field("code"))
        .containsExactly("output_unsafe");

    assertThat(filesIn(Location.parse(out))).isEqualTo(before);
  }

  @Test
  void ofSourcesThatRaceForItOneWins() {
    List<String> tables = List.of(create("a"), create("b"), create("c"), create("d"));

    List<CompletableFuture<Ran>> racers =
        tables.stream()
            .map(
                each ->
                    CompletableFuture.supplyAsync(
                        () -> there("sync", each), task -> new Thread(task).start()))
            .toList();

    assertThat(racers.stream().map(CompletableFuture::join).map(Ran::status))
        .containsExactlyInAnyOrder(0, 1, 1, 1);
  }

  @Test
  void aStoredClaimOfVersionOneHolds() {
    storage.write(
        Location.parse(out).resolve("trifold-source-v1"), ("file://" + path).getBytes(UTF_8));

    assertThat(there("sync", create("other"), "--json").field("code"))
        .containsExactly("output_taken");
    assertThat(there("sync", path).status()).isZero();
  }

  @Test
  void itIsFreedEvenIfItsTableIsGone() {
    there("sync", path);
    storage.deleteTree(table.location());

    assertThat(there("reset", path, "--to", "iceberg", "--yes").status()).isZero();
    assertThat(there("sync", create("other")).status()).isZero();
  }

  @Test
  void othersFilesAreNeverTakenOver() {
    Location theirs = Location.parse(out).resolve("reports/q1.csv");
    storage.write(theirs, new byte[1]);

    assertThat(there("sync", path, "--json").field("code")).containsExactly("output_taken");
    assertThat(there("reset", path, "--to", "iceberg", "--yes").status()).isEqualTo(1);

    storage.deleteTree(Location.parse(out));
    there("sync", path);
    storage.write(theirs, new byte[1]);
    there("reset", path, "--to", "iceberg", "--yes");
    assertThat(filesIn(Location.parse(out)))
        .extracting(StoredFile::name)
        .containsExactly("reports", "q1.csv");
  }

  @ParameterizedTest
  @CsvSource({
    "trips/iceberg, VACUUM",
    "other/deep/iceberg, VACUUM",
    "trips/_change_data/x, VACUUM",
    "trips/_p=1, VACUUM",
    "trips/_delta_log/x, own metadata",
    "other/_iceberg, own metadata",
    "trips/.hoodie/x, own metadata",
    "trips, not this table's",
    "., not this table's"
  })
  void aPlaceThatIsNotSafeIsRefused(String place, String cause) {
    create("other");
    List<StoredFile> before = filesIn(Location.of(lake));

    Ran ran = run("sync", path, "--output", lake.resolve(place).toString());

    assertThat(ran.status()).isEqualTo(1);
    assertThat(ran.err()).contains(cause);
    assertThat(filesIn(Location.of(lake))).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"_iceberg", "_elsewhere/deep"})
  void aFolderThatVacuumSkipsIsFine(String inside) {
    assertThat(run("sync", path, "--output", path + "/" + inside + "/").status()).isZero();
    assertThat(Path.of(path, inside, "metadata", "version-hint.text")).exists();
  }

  @Test
  void aTemplateFitsTablesAtAnyDepth() {
    String deep = create("zone/crm/people");
    create("zone/orders");
    String template = out + "/{1}/{2}";

    assertThat(run("sync", lake + "/zone", "--output", template).status()).isZero();

    assertThat(Path.of(out, "crm/people/metadata")).isDirectory();
    assertThat(Path.of(out, "orders/metadata")).isDirectory();
    assertThat(run("sync", deep, "--output", template).err()).contains("was not found below one");
    assertThat(run("sync", deep, "--output", out + "/{name}").err())
        .contains("unknown placeholder");
  }

  @Test
  void aConfigsOutputStartsAtItsFolder() throws IOException {
    Path config =
        Files.writeString(
            lake.resolve("t.yaml"), "tables:\n  - path: trips\n    output: out/{table}\n");

    assertThat(run("sync", "--config", config.toString(), "--json").field("target"))
        .containsExactly("iceberg");
    assertThat(Path.of(out, "trips/metadata")).isDirectory();

    assertThat(run("reset", "--config", config.toString(), "--to", "iceberg,hudi", "-y").out())
        .contains("(iceberg): removed");

    Files.writeString(config, "    to: [iceberg, hudi]\n", StandardOpenOption.APPEND);
    assertThat(run("check-config", config.toString()).err()).contains("hudi target cannot move");
  }

  @Test
  void hudiCannotMove() {
    Ran ran = there("sync", path, "--to", "iceberg,hudi");

    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.err()).contains("hudi target cannot move");
    assertThat(Path.of(out)).doesNotExist();
  }

  private String create(String name) {
    TestTable made = TestTable.create(storage, table.location().parent().resolve(name));
    made.append(1);
    return made.location().display();
  }

  private Ran there(String... args) {
    return run(Stream.concat(Stream.of(args), Stream.of("--output", out)).toArray(String[]::new));
  }
}
