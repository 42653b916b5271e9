package dev.trifold.parquet.copy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DeletionVector;
import dev.trifold.parquet.page.ChunkValues;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.roaringbitmap.RoaringBitmap;

/**
 * A row group of the source that has rows for the copy.
 *
 * @param deleted the rows that are left out, as places in this group
 */
record LiveGroup(RowGroup stored, RoaringBitmap deleted) {
  static List<LiveGroup> allOf(
      Location file, FileMetaData footer, Optional<DeletionVector> applied) {
    PrimitiveIterator.OfLong positions =
        applied.map(DeletionVector::positions).orElseGet(() -> LongStream.empty().iterator());
    long next = positions.hasNext() ? positions.nextLong() : Long.MAX_VALUE;
    long first = 0;
    List<LiveGroup> groups = new ArrayList<>();
    for (RowGroup stored : footer.getRow_groups()) {
      var deleted = new RoaringBitmap();
      while (next - first < stored.getNum_rows()) {
        deleted.add(Math.toIntExact(next - first));
        next = positions.hasNext() ? positions.nextLong() : Long.MAX_VALUE;
      }
      first += stored.getNum_rows();
      var group = new LiveGroup(stored, deleted);
      if (group.rows() > 0) {
        groups.add(group);
      }
    }
    if (next != Long.MAX_VALUE) {
      throw TrifoldException.failed(
          ErrorCode.DELETION_VECTOR_DAMAGED,
          "The deletion vector of "
              + file.display()
              + " deletes row "
              + next
              + ", and the file has "
              + Text.count(first, "row")
              + ".",
          "Restore the file from a backup, or RESTORE the Delta table to a version without that vector.");
    }
    return groups;
  }

  long rows() {
    return stored.getNum_rows() - deleted.getLongCardinality();
  }

  ColumnChunk chunkOf(CopiedColumn.FromSource column) {
    return stored.getColumns().get(column.leaf().chunk());
  }

  boolean keepsBytes(CopiedColumn.FromSource column) {
    return column.isUnchanged() && deleted.isEmpty();
  }

  /** What a column of the copy holds for this group. */
  ChunkValues valuesOf(CopiedColumn column, OpenParquet source) {
    if (!(column instanceof CopiedColumn.FromSource read)) {
      return new ConstantChunk((CopiedColumn.Repeated) column, rows());
    }
    return new ChangedChunk(
        source.location(),
        deleted.isEmpty()
            ? source.read(stored, read.leaf())
            : LiveDictionary.of(
                () -> new LiveRows(source.read(stored, read.leaf()), read.leaf(), deleted)),
        read);
  }
}
