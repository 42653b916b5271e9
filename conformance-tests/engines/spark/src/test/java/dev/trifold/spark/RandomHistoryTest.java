package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Lake.Shared.class)
@Tag("long")
class RandomHistoryTest {
  static Stream<Arguments> histories() {
    return RandomHistory.seeds()
        .flatMap(
            seed ->
                Stream.of(
                    Arguments.of(seed, false, "none"),
                    Arguments.of(seed, true, "none"),
                    Arguments.of(seed, false, seed % 2 == 0 ? "name" : "id"),
                    Arguments.of(seed, true, seed % 2 == 0 ? "id" : "name")));
  }

  @ParameterizedTest(name = "seed {0}, vectors {1}, column mapping {2}")
  @MethodSource("histories")
  void everySyncGivesDeltasRows(long seed, boolean vectors, String mapping, Lake lake) {
    SyncedTable table = lake.table(ICEBERG, HUDI, Format.HUDI_MIRROR);
    RandomHistory history = new RandomHistory(table, seed, vectors, mapping);

    history.run(
        new RandomOperations(history.random(), table.delta(), vectors, mapping),
        List.of(2, 3),
        outcome -> {
          history.assertBothTargets(
              outcome, mapping.equals("none") && table.delta().filesWithDeletionVectors() == 0);
          history.assertRight(Format.HUDI_MIRROR, outcome);
        });
  }
}
