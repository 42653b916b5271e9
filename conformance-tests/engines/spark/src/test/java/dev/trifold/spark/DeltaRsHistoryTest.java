package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@NeedsPython
@ExtendWith(Lake.Shared.class)
class DeltaRsHistoryTest {
  static Stream<Arguments> histories() {
    return RandomHistory.seeds()
        .flatMap(
            seed ->
                Stream.of("none", "string", seed % 2 == 0 ? "boolean" : "int")
                    .map(partitionType -> Arguments.of(seed, partitionType)));
  }

  @ParameterizedTest(name = "seed {0}, partitioned by {1}")
  @MethodSource("histories")
  @GlueReaders
  void everySyncGivesTheRowsThatDeltaRsWrote(long seed, String partitionType, Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI);
    RandomHistory history = new RandomHistory(table, seed, partitionType);

    try (DeltaRs writer = new DeltaRs(table.delta())) {
      history.run(
          new DeltaRsOperations(history.random(), writer, table.delta(), partitionType),
          List.of(2),
          outcome -> history.assertBothTargets(outcome, !hasEscapedFolders(table.delta())));
    }
  }

  /** delta-rs escapes a space or an accent in a folder's name, where Hudi looks for it plain. */
  private static boolean hasEscapedFolders(DeltaWriter delta) {
    return delta.rowsByFile().keySet().stream().anyMatch(path -> path.contains("%"));
  }
}
