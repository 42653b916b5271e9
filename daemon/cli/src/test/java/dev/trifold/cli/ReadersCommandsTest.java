package dev.trifold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.delta.TestTable;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --readers} and {@code --no-footers}, and what the commands say of each reader. */
class ReadersCommandsTest extends CommandFixture {
  @Test
  void checkGivesEveryReadersVerdictAndSyncNamesThoseThatGetWrongRows() throws IOException {
    String zero = tableWithAZeroPartition();

    assertThat(run("check", zero).out())
        .contains(
            "(iceberg): spark ok, trino ok, pyiceberg wrong rows, polars throws, duckdb ok, clickhouse wrong rows",
            "(hudi): spark ok, trino wrong rows",
            "Polars throws on the table, because a file has no Parquet field ids.");
    JsonNode readers =
        new ObjectMapper()
            .readTree(run("check", zero, "--to", "iceberg", "--json").out())
            .path("readers");
    assertThat(readers.at("/pyiceberg/verdict").asText()).isEqualTo("wrong_rows");
    assertThat(readers.at("/pyiceberg/causes/0").asText()).contains("column n");

    Ran sync = run("sync", zero);
    assertThat(sync.status()).isZero();
    assertThat(sync.err())
        .contains("PyIceberg before 0.12 gets wrong rows", "ClickHouse before 26.8")
        .doesNotContain("Polars");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pyiceberg", "PyIceberg, duckdb", " spark ,pyiceberg,"})
  void aNamedReaderIsRefusedUntilItGetsCopies(String readers) {
    String zero = tableWithAZeroPartition();

    assertThat(run("sync", zero, "--to", "iceberg", "--readers", readers).status()).isEqualTo(3);

    Ran copying = run("sync", zero, "--to", "iceberg", "--readers", readers, "--rewrite", "needed");
    assertThat(copying.out()).contains("1 file (");
    assertThat(copying.err()).doesNotContain("wrong rows");
    assertThat(run("verify", zero, "--footers").status()).isZero();
  }

  @Test
  void aMisspelledReaderAndClashingFlagsAreUsageErrors() {
    assertThat(run("sync", path, "--readers", "pyicebreg").err()).contains("pyiceberg");
    assertThat(run("sync", path, "--footers", "--no-footers").status()).isEqualTo(2);
  }

  @Test
  void aFileThatCannotBeCheckedIsTakenOnlyWithNoFooters() {
    storage.delete(List.of(table.location().resolve(table.append(1).get(0))));

    assertThat(run("sync", path).status()).isEqualTo(3);
    assertThat(run("sync", path, "--no-footers").status()).isZero();
  }

  private String tableWithAZeroPartition() {
    TestTable zero = TestTable.create(storage, table.location().parent().resolve("zero"));
    zero.partitionByInteger("n", 0);
    return zero.location().display();
  }
}
