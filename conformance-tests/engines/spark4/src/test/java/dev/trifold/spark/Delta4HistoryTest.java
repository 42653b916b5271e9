package dev.trifold.spark;

import static dev.trifold.spark.Format.ICEBERG;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Lake.Shared.class)
class Delta4HistoryTest {
  static Stream<Arguments> histories() {
    return RandomHistory.seeds()
        .flatMap(
            seed ->
                Stream.of(
                    Arguments.of(seed, true, "none", seed % 2 == 0),
                    Arguments.of(
                        seed, seed % 2 != 0, seed % 4 < 2 ? "name" : "id", seed % 2 != 0)));
  }

  @ParameterizedTest(name = "seed {0}, vectors {1}, column mapping {2}, shredding {3}")
  @MethodSource("histories")
  void everySyncGivesDeltasRows(
      long seed, boolean vectors, String mapping, boolean shredded, Lake lake) {
    SyncedTable table = lake.table(ICEBERG);
    RandomHistory history = new RandomHistory(table, seed, vectors, mapping, shredded);

    history.run(
        new RandomOperations(history.random(), table.delta(), vectors, mapping)
            .withDelta4(shredded),
        List.of(3),
        outcome -> {
          history.assertRight(ICEBERG, outcome.assertStatus(0));
          table.assertVerifies();
        });
  }
}
