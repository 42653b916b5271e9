package dev.trifold.spark;

import static dev.trifold.spark.Format.HUDI;
import static dev.trifold.spark.Format.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.spark.Product.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;

/**
 * Lets a writer change a table at random, and syncs it at random points. {@code
 * -Drandom.seeds=1,2,3} and {@code -Drandom.steps=60} make a longer run.
 */
final class RandomHistory {
  private final SyncedTable table;
  private final Random random;
  private final List<String> story = new ArrayList<>();
  private final Set<String> sought = new HashSet<>();

  /** One change to a table. Its text is printed when the history fails. */
  record Step(String text, Runnable action) {}

  /** Draws steps that are valid for the table as it then is. */
  interface Writer {
    Step create();

    Step insert();

    Step next();

    default Step last() {
      return next();
    }
  }

  /** The seed and the variation together decide the history. */
  RandomHistory(SyncedTable table, long seed, Object... variation) {
    this.table = table;
    this.random = new Random(new Random(Objects.hash(seed, List.of(variation))).nextLong());
  }

  static Stream<Long> seeds() {
    return Stream.of(System.getProperty("random.seeds", "1").split(","))
        .map(seed -> Long.parseLong(seed.strip()));
  }

  Random random() {
    return random;
  }

  /**
   * Calls the check after each sync. The table starts at the first Iceberg version, and may move
   * on.
   */
  void run(Writer writer, List<Integer> icebergVersions, Consumer<Outcome> check) {
    try {
      take(writer.create());
      take(writer.insert());
      int version = 0;
      for (int left = Integer.getInteger("random.steps", 10); left > 0; left--) {
        take(left == 1 ? writer.last() : writer.next());
        if (left == 1 || random.nextInt(5) < 2) {
          if (version + 1 < icebergVersions.size() && random.nextInt(10) == 0) {
            version++;
          }
          String option = "--iceberg-version=" + icebergVersions.get(version);
          story.add("-- sync " + option);
          Outcome outcome = table.sync(option, "--keep-snapshots=5");
          // The footers would put the rows right, and hide that the log was misread.
          assertThat(outcome.toString()).doesNotContain("The Delta log is wrong");
          check.accept(outcome);
        }
      }
    } catch (Exception | AssertionError e) {
      throw new AssertionError("After\n" + String.join(";\n", story) + "\n" + e.getMessage(), e);
    }
  }

  /**
   * The target is at Delta's version, and gives its rows in a full scan and under filters. The Hudi
   * target has no statistics, so only its partition column can lose rows to a filter.
   */
  void assertRight(Format format, Outcome outcome) {
    table.assertCurrent(format, outcome);
    FileFilters filters =
        format == ICEBERG ? filtersOnNewFiles() : FileFilters.onColumn(table.delta(), "p");
    filters.assertAgree(format, table.readers().read(format));
  }

  /** Each file's rows are sought once, at the first sync that has the file. */
  FileFilters filtersOnNewFiles() {
    Map<String, List<Row>> files = new LinkedHashMap<>(table.delta().rowsByFile());
    files.keySet().removeAll(sought);
    sought.addAll(files.keySet());
    return FileFilters.onFiles(table.delta(), files.values(), random);
  }

  /** Hudi must refuse exactly what it cannot express, and be right about the rest. */
  void assertBothTargets(Outcome outcome, boolean hudiCanExpressIt) {
    assertRight(ICEBERG, outcome);
    if (hudiCanExpressIt) {
      table.readers().listHudiPartitionsInFull();
      assertRight(HUDI, outcome.assertStatus(0));
    } else {
      table.assertLeftAtARightVersion(HUDI, outcome.assertStatus(SyncedTable.REFUSED));
    }
    table.assertVerifies();
  }

  private void take(Step step) {
    story.add(step.text().strip());
    step.action().run();
  }
}
