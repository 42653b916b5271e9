package dev.trifold.parquet.footer;

import dev.trifold.parquet.page.ChunkReader;
import dev.trifold.parquet.page.PlainValues;
import dev.trifold.parquet.page.ValueBatch;
import dev.trifold.storage.Location;
import dev.trifold.storage.RangeReader;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** Reads one column of a data file, for what neither its footer nor the log can settle. */
record ColumnScan(Storage storage, Location file, ParquetFooter footer, SchemaNode leaf) {
  private static final int MAX_BYTES_PER_READ = 4 << 20;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** Whether it can be decoded, and takes no more than so many bytes. */
  boolean isWithin(long bytes) {
    List<ColumnMetaData> chunks = StoredColumn.of(footer.metadata(), leaf).chunks();
    return chunks.size() == footer.metadata().getRow_groupsSize()
        && chunks.stream().allMatch(ChunkReader::supports)
        && chunks.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum() <= bytes;
  }

  /** The range of a column of whole numbers as they are stored, or of INT96 in microseconds. */
  LongSummaryStatistics range() {
    var range = new LongSummaryStatistics();
    org.apache.parquet.format.Type type = leaf.element().getType();
    forEachBatch(
        batch -> {
          PlainValues values = batch.values();
          int[] ids = batch.ids();
          for (int i = 0; i < batch.valueCount(); i++) {
            int at = ids == null ? i : ids[i];
            range.accept(
                switch (type) {
                  case INT32 -> values.intAt(at);
                  case INT96 ->
                      (values.intAt(at) - JULIAN_DAY_OF_1970) * MICROS_PER_DAY
                          + values.longAt(at) / 1000;
                  default -> values.longAt(at);
                });
          }
        });
    return range;
  }

  boolean hasDefinition(int level) {
    var found = new AtomicBoolean();
    forEachBatch(
        batch ->
            found.compareAndSet(
                false, IntStream.of(batch.definitions()).anyMatch(each -> each == level)));
    return found.get();
  }

  private void forEachBatch(Consumer<ValueBatch> action) {
    try {
      for (RowGroup group : footer.metadata().getRow_groups()) {
        ColumnMetaData chunk = group.getColumns().get(leaf.chunk()).getMeta_data();
        // Some writers understate a chunk's size, so the reader may go on past this window.
        int window =
            (int) Math.max(1 << 10, Math.min(MAX_BYTES_PER_READ, chunk.getTotal_compressed_size()));
        var in = new RangeReader(storage, file, footer.fileBytes(), window);
        in.seek(ParquetFooter.firstPageOf(chunk));
        var reader = new ChunkReader(in, chunk, descriptor(), group.getNum_rows());
        for (ValueBatch batch = reader.next(); batch != null; batch = reader.next()) {
          action.accept(batch);
        }
      }
    } catch (ParquetDecodingException e) {
      throw ParquetFooter.damaged(file, e);
    }
  }

  private ColumnDescriptor descriptor() {
    String type = leaf.element().getType().name();
    return new ColumnDescriptor(
        new String[] {leaf.name()},
        Types.optional(
                type.equals("BYTE_ARRAY")
                    ? PrimitiveTypeName.BINARY
                    : PrimitiveTypeName.valueOf(type))
            .length(leaf.element().getType_length())
            .named(leaf.name()),
        leaf.repetition(),
        leaf.definition());
  }
}
