package dev.trifold.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * A pool of real Parquet files of 10 rows, with their true statistics. A table's data files are
 * hard links to these, so that it takes little disk while its statistics vary.
 */
final class Contents {
  static final int ROWS = 10;
  static final int USUAL_COLUMNS = 20;
  private static final int POOL = 1024;
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** A file of the pool. The statistics are a quoted JSON string, ready for an add action. */
  record Content(Path file, long bytes, String quotedStats) {}

  /** A column's type. Each value is drawn as a number below a limit, and spelled from it. */
  private enum Kind {
    LONG("long", "int64 %s", 1_000_000_000_000L),
    STRING("string", "binary %s (STRING)", 1L << 48),
    DOUBLE("double", "double %s", 10_000_000),
    TIMESTAMP("timestamp", "int64 %s (TIMESTAMP(MICROS,true))", 1_700_000_000_000L),
    INT("integer", "int32 %s", 1_000_000),
    DATE("date", "int32 %s (DATE)", 20_000),
    DECIMAL("decimal(12,2)", "int64 %s (DECIMAL(12,2))", 1_000_000_000);

    private final String deltaType;
    private final String parquetType;
    private final long limit;

    Kind(String deltaType, String parquetType, long limit) {
      this.deltaType = deltaType;
      this.parquetType = parquetType;
      this.limit = limit;
    }

    void add(Group row, int column, long drawn) {
      switch (this) {
        case LONG, DECIMAL -> row.add(column, drawn);
        case STRING -> row.add(column, statistic(drawn).asText());
        case DOUBLE -> row.add(column, statistic(drawn).asDouble());
        case TIMESTAMP -> row.add(column, drawn * 1000);
        case INT, DATE -> row.add(column, (int) drawn);
      }
    }

    JsonNode statistic(long drawn) {
      JsonNodeFactory json = JsonNodeFactory.instance;
      return switch (this) {
        case LONG, INT -> json.numberNode(drawn);
        case STRING -> json.textNode("item-" + HexFormat.of().toHexDigits(drawn, 12));
        case DOUBLE -> json.numberNode(drawn / 10_000.0);
        case TIMESTAMP -> json.textNode(MILLIS.format(Instant.ofEpochMilli(drawn)));
        case DATE -> json.textNode(LocalDate.ofEpochDay(drawn).toString());
        case DECIMAL -> json.numberNode(BigDecimal.valueOf(drawn, 2));
      };
    }
  }

  private final Path folder;
  private final Map<Integer, Content> made = new HashMap<>();
  private final int columns;
  private final MessageType schema;

  Contents(Path folder) throws IOException {
    this(folder, USUAL_COLUMNS);
  }

  Contents(Path folder, int columns) throws IOException {
    this(folder, columns, false);
  }

  /** With field ids, which count from 1, the files are as Iceberg's writers make them. */
  Contents(Path folder, int columns, boolean withIds) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.columns = columns;
    this.schema =
        MessageTypeParser.parseMessageType(
            IntStream.range(0, columns)
                .mapToObj(
                    i ->
                        "optional "
                            + kindOf(i).parquetType.replace("%s", nameOf(i))
                            + (withIds ? " = " + (i + 1) : "")
                            + ";")
                .collect(Collectors.joining(" ", "message table {", "}")));
  }

  /** Each column's Delta type, by its name. */
  Map<String, String> columns() {
    Map<String, String> types = new LinkedHashMap<>();
    IntStream.range(0, columns).forEach(i -> types.put(nameOf(i), kindOf(i).deltaType));
    return types;
  }

  MessageType schema() {
    return schema;
  }

  Content of(int fileNumber) throws IOException {
    int seed = fileNumber % POOL;
    Content content = made.get(seed);
    if (content == null) {
      content = write(seed);
      made.put(seed, content);
    }
    return content;
  }

  private Content write(int seed) throws IOException {
    var random = new Random(seed);
    List<SimpleGroup> rows = Stream.generate(() -> new SimpleGroup(schema)).limit(ROWS).toList();
    ObjectNode stats = JsonNodeFactory.instance.objectNode().put("numRecords", ROWS);
    for (int column = 0; column < columns; column++) {
      Kind kind = kindOf(column);
      long[] values =
          random.longs(ROWS - random.nextInt(3), kind.limit / 10, kind.limit).sorted().toArray();
      for (int row = 0; row < values.length; row++) {
        kind.add(rows.get(row), column, values[row]);
      }
      stats.withObjectProperty("minValues").set(nameOf(column), kind.statistic(values[0]));
      stats
          .withObjectProperty("maxValues")
          .set(nameOf(column), kind.statistic(values[values.length - 1]));
      stats.withObjectProperty("nullCount").put(nameOf(column), ROWS - values.length);
    }
    Path file = folder.resolve(seed + ".parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .build()) {
      for (Group row : rows) {
        writer.write(row);
      }
    }
    return new Content(file, Files.size(file), stats.textNode(stats.toString()).toString());
  }

  private static Kind kindOf(int column) {
    return Kind.values()[column % Kind.values().length];
  }

  private static String nameOf(int column) {
    return kindOf(column).name().toLowerCase(Locale.ROOT) + "_" + column;
  }
}
