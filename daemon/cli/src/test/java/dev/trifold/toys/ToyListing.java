package dev.trifold.toys;

import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type.Field;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One commit of the toy format: the whole position, the columns and every live file. */
record ToyListing(
    String tableId,
    long version,
    String time,
    String bookmark,
    boolean footersRead,
    String leftOut,
    boolean nullPartition,
    Map<String, String> columns,
    List<String> partitionBy,
    Map<String, Item> files) {
  /** A data file. The vector's id is empty if no row is deleted. */
  record Item(long bytes, List<Object> partition, String vectorId, List<Long> deleted) {}

  static ToyListing of(TableState state, Position position, Map<String, Item> files) {
    Map<String, String> columns = new LinkedHashMap<>();
    state.schema().fields().forEach(field -> columns.put(field.name(), field.type().sql()));

    return new ToyListing(
        position.tableId(),
        position.version(),
        position.time().toString(),
        position.bookmark(),
        position.footersRead(),
        position.leftOut(),
        position.nullPartition(),
        columns,
        state.partitionBy().stream().map(Field::name).toList(),
        files);
  }

  Position position() {
    return new Position(
        tableId, version, Instant.parse(time), bookmark, footersRead, leftOut, nullPartition);
  }
}
