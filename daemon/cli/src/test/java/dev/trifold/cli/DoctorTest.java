package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.List;
import org.junit.jupiter.api.Test;

class DoctorTest extends CommandFixture {
  @Test
  void triesATableAndLeavesItAsItWas() {
    List<Location> before = locations();

    Ran ran = run("doctor", path, "--json");

    assertThat(ran.field("trial"))
        .containsExactly(
            "list",
            "read",
            "write",
            "read_back",
            "create_if_absent",
            "replace_if_unchanged",
            "upload_in_parts",
            "delete",
            "write");
    assertThat(ran.field("status")).containsOnly("ok");
    assertThat(locations()).isEqualTo(before);
  }

  @Test
  void leavesTargetsAsTheyWere() {
    run("sync", path);
    List<Location> before = locations();

    assertThat(run("doctor", path).status()).isZero();

    assertThat(locations()).isEqualTo(before);
  }

  @Test
  void takesAnyFolderAndNamesOneThatIsMissing() {
    assertThat(run("doctor", lake.toString(), "--json").field("trial"))
        .contains("delete")
        .doesNotContain("read");
    assertThat(run("doctor", path + "-typo", "--json").field("code"))
        .containsExactly("table_missing");
    assertThat(run("doctor", "s3://lake--usw2-az1--x-s3/orders").err())
        .contains("directory bucket");
  }

  @Test
  void namesADataFileThatCannotBeRead() {
    storage.delete(locations().stream().filter(file -> file.name().endsWith(".parquet")).toList());

    Ran ran = run("doctor", path);

    assertThat(ran.status()).isOne();
    assertThat(ran.out()).contains("failed  read the table", ".parquet");
  }

  private List<Location> locations() {
    return filesIn(table.location()).stream().map(StoredFile::location).toList();
  }
}
