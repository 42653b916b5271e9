package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(Lake.Shared.class)
class WithdrawnTargetsTest {
  @ParameterizedTest
  @EnumSource(Format.class)
  @GlueReaders
  void sparkThrowsOnAWithdrawnTargetAndReadsItAfterTheRemedy(Format format, Lake lake) {
    SyncedTable table =
        lake.table(format).commit("CREATE TABLE $t USING delta AS SELECT id FROM range(3)");
    if (format == Format.ICEBERG) {
      table.trifold("tag", "audited").assertStatus(0);
    }
    commitProtocol(
        table,
        1,
        "3,\"minWriterVersion\":7,\"readerFeatures\":[\"future\"],\"writerFeatures\":[\"future\"]");

    table.sync("--max-lag", "0s").assertStatus(SyncedTable.REFUSED);

    assertThatThrownBy(() -> table.readers().read(format).collect())
        .hasStackTraceContaining("WITHDRAWN_BY_TRIFOLD_FOR_unknown_feature");
    if (format == Format.ICEBERG) {
      assertThat(table.readers().read(format, Map.of("tag", "audited")).collectAsList()).hasSize(3);
    }

    commitProtocol(table, 2, "1,\"minWriterVersion\":2");
    table.sync().assertStatus(0);
    assertThat(table.readers().read(format).collectAsList()).hasSize(3);
  }

  @Test
  @GlueReaders
  void oneDeletionVectorWithdrawsHudiFromSparksCatalogToo(Lake lake) {
    SyncedTable table =
        lake.table(Format.HUDI)
            .commit(
                "CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id FROM range(0, 5, 1, 1)");
    assertThat(table.readers().hudiFromCatalog().collectAsList()).hasSize(5);

    table
        .write("DELETE FROM $t WHERE id = 1")
        .sync("--max-lag", "0s")
        .assertStatus(SyncedTable.REFUSED);

    assertThatThrownBy(() -> table.readers().hudiFromCatalog().collect())
        .hasStackTraceContaining("WITHDRAWN_BY_TRIFOLD_FOR_hudi_deletion_vectors");
    table.commit("REORG TABLE $t APPLY (PURGE)");
    assertThat(table.readers().hudiFromCatalog().collectAsList()).hasSize(4);
  }

  private static void commitProtocol(SyncedTable table, int version, String rest) {
    try {
      Files.writeString(
          table.delta().path().resolve("_delta_log/%020d.json".formatted(version)),
          "{\"protocol\":{\"minReaderVersion\":" + rest + "}}\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
