package dev.trifold.spark;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** PyIceberg as the reader of one table's Iceberg target. */
final class PyIceberg implements AutoCloseable {
  private final Python python = new Python("pyiceberg.python", "pyiceberg_reader.py");
  private final DeltaWriter delta;
  private int scans;

  PyIceberg(DeltaWriter delta) {
    this.delta = delta;
  }

  /** A full scan. It comes through a Parquet file, which keeps every value and type. */
  Rows rows() {
    return scan("dump");
  }

  /** The same by Polars' own reader, for which PyIceberg only plans. */
  Rows rowsInPolars() {
    return scan("dump_by_polars");
  }

  private Rows scan(String call) {
    Path dump = Path.of(delta.path() + "-scan-" + ++scans + ".parquet");
    python.call(call, Map.of("table", location(), "to", dump.toString()));
    return Rows.of(
        delta.session().read().option("datetimeRebaseMode", "CORRECTED").parquet(dump.toString()));
  }

  /** The ids that each filter selects. */
  List<List<Long>> ids(List<Filter> filters) {
    List<List<Long>> found = new ArrayList<>();
    for (Filter filter : filters) {
      List<Long> ids = new ArrayList<>();
      for (JsonNode id : python.call("ids", Map.of("table", location(), "terms", filter.texts()))) {
        ids.add(id.asLong());
      }
      found.add(ids);
    }
    return found;
  }

  private String location() {
    return delta.path() + "/_iceberg";
  }

  @Override
  public void close() {
    python.close();
  }
}
