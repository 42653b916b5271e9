package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.spark.Product.Outcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A Delta table that a test changes with Spark, syncs with the product, and reads back. */
final class SyncedTable {
  static final int FAILED = 1;
  static final int REFUSED = 3;

  private final DeltaWriter delta;
  private final Readers readers;
  private final Product product;
  private final List<Format> formats;
  private final Map<Format, Long> lastSynced = new EnumMap<>(Format.class);

  SyncedTable(DeltaWriter delta, Readers readers, Product product, List<Format> formats) {
    this.delta = delta;
    this.readers = readers;
    this.product = product;
    this.formats = formats;
  }

  DeltaWriter delta() {
    return delta;
  }

  Readers readers() {
    return readers;
  }

  /** Changes the Delta table and leaves the targets behind. */
  SyncedTable write(String... statements) {
    for (String statement : statements) {
      delta.sql(statement);
    }
    return this;
  }

  /** After each statement, syncs and compares every target with Delta. */
  SyncedTable commit(String... statements) {
    for (String statement : statements) {
      write(statement).syncAndCompare();
    }
    return this;
  }

  /** Runs a command of the product on this table. */
  Outcome trifold(String command, String... arguments) {
    List<String> line = new ArrayList<>(List.of(command, delta.path().toString()));
    line.addAll(List.of(arguments));
    return product.run(line);
  }

  Outcome sync(String... options) {
    String targets = formats.stream().map(Format::label).collect(Collectors.joining(","));
    Stream<String> common = Stream.of("--json", "--to", targets);
    return trifold("sync", Stream.concat(common, Stream.of(options)).toArray(String[]::new));
  }

  Outcome syncAndCompare(String... options) {
    Outcome outcome = sync(options).assertStatus(0);
    formats.forEach(format -> assertCurrent(format, outcome));
    return outcome;
  }

  /**
   * Syncs, expecting one target to refuse and any other to go on. Returns the refusal's message.
   */
  String syncRefusedBy(Format refusing, String... options) {
    Outcome outcome = sync(options).assertStatus(REFUSED);
    formats.stream().filter(f -> f != refusing).forEach(format -> assertCurrent(format, outcome));
    assertLeftAtARightVersion(refusing, outcome);
    return outcome.about(refusing).path("message").asText();
  }

  void assertCurrent(Format format, Outcome outcome) {
    long head = delta.version();
    assertThat(outcome.about(format).path("version").asLong(-1)).as("%s", outcome).isEqualTo(head);
    Rows expected = delta.rows();
    Rows.of(readers.read(format)).assertSameAs(expected, format, "at version " + head);
    lastSynced.put(format, head);
  }

  void assertLeftAtARightVersion(Format format, Outcome outcome) {
    JsonNode result = outcome.about(format);
    assertThat(result.path("status").asText()).as("%s", outcome).isEqualTo("refused");
    long held = result.path("version").asLong(-1);
    assertThat(held).as("%s", outcome).isGreaterThanOrEqualTo(lastSynced.getOrDefault(format, -1L));
    if (held >= 0) {
      Rows expected = delta.rowsAt(held);
      Rows.of(readers.read(format)).assertSameAs(expected, format, "left at version " + held);
    }
  }

  /** Each condition must select some rows, and the same ones as from Delta's rows in memory. */
  void assertFiltersAgree(Format format, List<String> conditions) {
    for (String condition : conditions) {
      Rows expected = Rows.of(delta.inMemory().where(condition));
      assertThat(expected.collected()).as("Delta's rows where %s", condition).isNotEmpty();
      Dataset<Row> query = readers.read(format).where(condition);
      Rows.of(query).assertSameAs(expected, format, "where " + condition);
    }
  }

  /** {@code trifold verify} finds nothing. */
  void assertVerifies() {
    trifold("verify", "--footers").assertStatus(0);
  }

  /** The Iceberg snapshots' ids, oldest first. */
  List<Long> snapshotIds() {
    return snapshots("snapshot_id").stream().map(row -> row.getLong(0)).toList();
  }

  /** Columns of Iceberg's {@code snapshots} table, oldest first. */
  List<Row> snapshots(String columns) {
    return readers
        .icebergSql("SELECT " + columns + " FROM $t.snapshots ORDER BY committed_at")
        .collectAsList();
  }
}
