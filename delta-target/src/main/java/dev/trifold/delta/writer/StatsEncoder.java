package dev.trifold.delta.writer;

import com.ethlo.time.ITU;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Simple;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an add's {@code stats}. For one thread. */
final class StatsEncoder {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /**
   * A leaf, with the physical names of the structs around it, and its place among the partition
   * columns or -1.
   */
  private record Leaf(List<String> structs, SerializedString name, Type type, int partition) {}

  private final List<Leaf> leaves = new ArrayList<>();
  private final boolean partitioned;
  private final StringWriter text = new StringWriter();

  StatsEncoder(TableState state, DeltaLayout layout) {
    this.partitioned = layout.partitioned();
    List<String> partitionBy = state.partitionBy().stream().map(Type.Field::name).toList();
    for (Column column : Column.leavesOf(layout.apply(state.schema()))) {
      List<String> structs = column.physicalPath().subList(0, column.path().size() - 1);
      leaves.add(
          new Leaf(
              structs,
              new SerializedString(column.field().physicalName()),
              column.type(),
              structs.isEmpty() ? partitionBy.indexOf(column.field().name()) : -1));
    }
  }

  String encode(DataFile file) throws IOException {
    long rows = file.rows().orElseThrow();
    @Nullable Object[] lower = new Object[leaves.size()];
    @Nullable Object[] upper = new Object[leaves.size()];
    @Nullable Object[] nulls = new Object[leaves.size()];
    for (int i = 0; i < leaves.size(); i++) {
      ColumnStats stats = statsOf(file, i, rows);
      Object least = bound(stats.lower(), leaves.get(i).type(), false);
      Object greatest = bound(stats.upper(), leaves.get(i).type(), true);
      // Some readers take one bound to imply the other.
      if (least != null && greatest != null) {
        lower[i] = least;
        upper[i] = greatest;
      }
      nulls[i] = stats.nulls();
    }
    text.getBuffer().setLength(0);
    try (JsonGenerator json = CommitHeader.JSON.getFactory().createGenerator(text)) {
      json.writeStartObject();
      json.writeNumberField("numRecords", rows);
      section(json, "minValues", lower);
      section(json, "maxValues", upper);
      section(json, "nullCount", nulls);
      if (file.deletedRows() > 0) {
        json.writeBooleanField("tightBounds", false);
      }
      json.writeEndObject();
    }
    return text.toString();
  }

  private ColumnStats statsOf(DataFile file, int leaf, long rows) {
    int partition = leaves.get(leaf).partition();
    if (partition < 0) {
      return file.stats().isEmpty() ? ColumnStats.UNKNOWN : file.stats().get(leaf);
    }
    Object value = file.partition().get(partition);
    return partitioned
        ? ColumnStats.UNKNOWN
        : new ColumnStats(value, value, value == null ? rows : 0);
  }

  private void section(JsonGenerator json, String name, @Nullable Object[] values)
      throws IOException {
    json.writeObjectFieldStart(name);
    List<String> open = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value != null) {
        enter(json, open, leaves.get(i).structs());
        json.writeFieldName(leaves.get(i).name());
        if (value instanceof String string) {
          json.writeString(string);
        } else {
          json.writeNumber(
              value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
        }
      }
    }
    enter(json, open, List.of());
    json.writeEndObject();
  }

  private static void enter(JsonGenerator json, List<String> open, List<String> structs)
      throws IOException {
    while (!open.isEmpty()
        && (open.size() > structs.size() || !open.equals(structs.subList(0, open.size())))) {
      open.remove(open.size() - 1);
      json.writeEndObject();
    }
    while (open.size() < structs.size()) {
      json.writeObjectFieldStart(structs.get(open.size()));
      open.add(structs.get(open.size()));
    }
  }

  /**
   * Text or a number; null for none. Spark answers MIN and MAX of whole numbers, floats and dates
   * from their bounds, so those must be values of the file, and a zero's sign is not known.
   */
  private static @Nullable Object bound(@Nullable Object value, Type type, boolean upper) {
    if (value == null || type == Simple.BOOLEAN || type == Simple.BINARY) {
      return null;
    }
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) && number != 0 ? value : null;
    }
    if (type == Simple.DATE) {
      return DeltaReaderLimits.hasFourDigitYear((Integer) value)
          ? LocalDate.ofEpochDay((Integer) value).toString()
          : null;
    }
    if (type != Simple.TIMESTAMP && type != Simple.TIMESTAMP_NTZ) {
      return value;
    }
    long micros = (Long) value;
    if (!DeltaReaderLimits.hasFourDigitYear(
        Math.floorDiv(micros, MICROS_PER_DAY) + (upper ? 1 : 0))) {
      return null;
    }
    Instant rounded = Instant.ofEpochMilli(Math.floorDiv(upper ? micros + 999 : micros, 1000));
    String text = ITU.formatUtcMilli(rounded.atOffset(ZoneOffset.UTC));
    return type == Simple.TIMESTAMP ? text : text.substring(0, text.indexOf('Z'));
  }
}
