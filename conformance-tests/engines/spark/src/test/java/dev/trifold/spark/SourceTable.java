package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.spark.Product.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;

/** An Iceberg or a Hudi table, whose targets must give the rows that its own connector gives. */
record SourceTable(
    Format format,
    Path path,
    SparkSession delta,
    SparkSession iceberg,
    SparkSession hudi,
    Product product) {
  private static final int ROWS_SOUGHT = 6;

  /**
   * Runs a statement in which {@code $t} stands for the table, and {@code $n} for its name in
   * procedures.
   */
  Dataset<Row> sql(String statement) {
    String name = (format == Format.ICEBERG ? "sources." : "source_") + path.getFileName();
    return active(format == Format.ICEBERG ? iceberg : hudi)
        .sql(
            statement
                .replace("$t", (format == Format.ICEBERG ? "lake." : "") + name)
                .replace("$n", name)
                .replace("$p", path.toString()));
  }

  Outcome run(String command, String... options) {
    return product.run(
        Stream.concat(Stream.of(command, path.toString()), Stream.of(options)).toList());
  }

  String locationOf(String target) {
    return path + (format == Format.ICEBERG ? "/_" : "/.hoodie/.trifold/") + target;
  }

  Rows rows() {
    Dataset<Row> all =
        active(format == Format.ICEBERG ? iceberg : hudi)
            .read()
            .format(format.label())
            .load(entryPoint());
    return Rows.of(
        all.drop(
            Stream.of(all.columns())
                .filter(name -> name.startsWith("_hoodie_"))
                .toArray(String[]::new)));
  }

  Dataset<Row> read(String target) {
    return active(target.equals("delta") ? delta : iceberg)
        .read()
        .format(target)
        .load(locationOf(target));
  }

  /** In a full scan and under filters, by Spark, and by delta-rs if it is given. */
  void assertRight(List<String> targets, Optional<Python> deltaRs, Random random) {
    Rows expected = rows();
    List<Row> sought = new ArrayList<>(expected.collected());
    Collections.shuffle(sought, random);
    FileFilters filters =
        FileFilters.onFiles(
            expected.toDataset(delta),
            sought.stream().limit(ROWS_SOUGHT).map(List::of).toList(),
            random);
    for (String target : targets) {
      Rows found = Rows.of(read(target));
      assertThat(found.columns()).containsExactlyInAnyOrderElementsOf(expected.columns());
      assertThat(found.values()).as("rows of %s", target).isEqualTo(expected.values());
      filters.assertAgree(target, read(target));
      assertThat(extremesOf(read(target)))
          .as("MIN and MAX of %s", target)
          .isEqualTo(extremesOf(expected.toDataset(delta)));
    }
    deltaRs.ifPresent(
        python -> {
          String dump = path + "-scan-" + UUID.randomUUID() + ".parquet";
          python.call("scan", Map.of("table", locationOf("delta"), "to", dump));
          assertThat(Rows.of(active(delta).read().parquet(dump)).values())
              .as("rows of delta-rs")
              .isEqualTo(expected.values());
          filters.assertSelected(
              "delta-rs", filters.filters().stream().map(filter -> idsBy(python, filter)).toList());
        });
    run("verify").assertStatus(0);
  }

  /** Spark answers these from the metadata alone, if all the columns are numbers. */
  private static Row extremesOf(Dataset<Row> rows) {
    return rows.selectExpr(
            Stream.of(rows.schema().fields())
                .filter(column -> column.dataType() instanceof IntegralType)
                .map(StructField::name)
                .sorted()
                .flatMap(name -> Stream.of("min(" + name + ")", "max(" + name + ")"))
                .toArray(String[]::new))
        .first();
  }

  /** Spark takes only a number for a version hint. */
  private String entryPoint() {
    try {
      String hint =
          format == Format.ICEBERG
              ? Files.readString(path.resolve("metadata/version-hint.text"))
              : "";
      return path + (hint.endsWith(".json") ? "/metadata/" + hint : "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Long> idsBy(Python deltaRs, Filter filter) {
    List<Long> ids = new ArrayList<>();
    for (JsonNode id :
        deltaRs.call("ids", Map.of("table", locationOf("delta"), "terms", filter.texts()))) {
      ids.add(id.asLong());
    }
    return ids;
  }

  private static SparkSession active(SparkSession session) {
    SparkSession.setActiveSession(session);
    return session;
  }
}
