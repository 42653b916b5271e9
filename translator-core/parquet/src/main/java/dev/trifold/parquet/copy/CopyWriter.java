package dev.trifold.parquet.copy;

import static java.util.Objects.requireNonNull;

import dev.trifold.parquet.footer.ParquetFooter;
import dev.trifold.parquet.page.ChunkWriter;
import dev.trifold.parquet.page.PageCompressor;
import dev.trifold.storage.SplicingStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Writes one copy: its row groups, then bloom filters and page indexes, then its footer. */
final class CopyWriter {
  /**
   * A chunk of the copy, whose indexes are still to come.
   *
   * @param origin the source's chunk, if this has its bytes
   * @param written null if it has the source's bytes
   * @param shift what to add to the offsets of its pages
   */
  private record Placed(
      ColumnChunk chunk,
      @Nullable ColumnChunk origin,
      ChunkWriter.@Nullable Written written,
      long shift) {}

  private final OpenParquet source;
  private final FileMetaData stored;
  private final CopiedField schema;
  private final List<CopiedField.Leaf> leaves;
  private final CopyOutput out;
  private final List<Placed> placed = new ArrayList<>();

  CopyWriter(OpenParquet source, CopiedField schema, SplicingStream out) {
    this.source = source;
    this.stored = source.footer().metadata();
    this.schema = schema;
    this.leaves = schema.leaves();
    this.out = new CopyOutput(out, source.location());
  }

  void write(List<LiveGroup> groups) throws IOException {
    var footer = new FileMetaData(1, schema.elements(), 0, new ArrayList<>());
    // With nothing left out, no gap between two chunks can hold values that the copy must lack.
    boolean whole =
        groups.size() == stored.getRow_groupsSize()
            && groups.stream().allMatch(this::keepsAllBytes);
    for (LiveGroup group : groups) {
      RowGroup copied = writeGroup(group, whole);
      if (footer.getRow_groupsSize() <= Short.MAX_VALUE) {
        copied.setOrdinal((short) footer.getRow_groupsSize());
      }
      footer.addToRow_groups(copied);
      footer.setNum_rows(footer.getNum_rows() + group.rows());
    }
    writeBloomFilters();
    footer.setKey_value_metadata(writeIndexes());
    // Readers go by the writer's name to know which of the kept statistics to trust.
    footer.setCreated_by(stored.getCreated_by());
    if (stored.isSetColumn_orders()) {
      footer.setColumn_orders(
          Collections.nCopies(leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    }
    out.finish(footer);
  }

  /** Whether a column's statistics are in an order that our Parquet knows, and so can name. */
  private static boolean hasKnownOrder(FileMetaData footer, int chunk) {
    return chunk >= footer.getColumn_ordersSize()
        || footer.getColumn_orders().get(chunk).isSetTYPE_ORDER();
  }

  private boolean keepsAllBytes(LiveGroup group) {
    return group.stored().getColumnsSize()
        == leaves.stream()
            .filter(
                leaf ->
                    leaf.column() instanceof CopiedColumn.FromSource column
                        && group.keepsBytes(column))
            .count();
  }

  private RowGroup writeGroup(LiveGroup group, boolean whole) throws IOException {
    var copied = new RowGroup(new ArrayList<>(), 0, group.rows());
    for (CopiedField.Leaf leaf : leaves) {
      Placed next =
          leaf.column() instanceof CopiedColumn.FromSource column && group.keepsBytes(column)
              ? splice(group, column, whole)
              : encode(group, leaf.column());
      ColumnMetaData chunk = next.chunk().getMeta_data();
      chunk.setType(leaf.element().getType()).setPath_in_schema(leaf.path());
      chunk.setData_page_offset(chunk.getData_page_offset() + next.shift());
      if (chunk.isSetDictionary_page_offset()) {
        chunk.setDictionary_page_offset(chunk.getDictionary_page_offset() + next.shift());
      }
      placed.add(next);
      copied.addToColumns(next.chunk());
      copied.setTotal_byte_size(copied.getTotal_byte_size() + chunk.getTotal_uncompressed_size());
      copied.setTotal_compressed_size(
          copied.getTotal_compressed_size() + chunk.getTotal_compressed_size());
    }
    keepSortOrder(group.stored(), copied);
    return copied.setFile_offset(copied.getColumns().get(0).getFile_offset());
  }

  private Placed splice(LiveGroup group, CopiedColumn.FromSource column, boolean whole)
      throws IOException {
    ColumnChunk origin = group.chunkOf(column).deepCopy();
    OpenParquet.Range pages = source.pagesOf(origin.getMeta_data());
    long offset = out.splice(pages, whole);
    ColumnMetaData chunk = origin.getMeta_data().deepCopy();
    if (!ParquetFooter.locatesDictionary(chunk)) {
      chunk.unsetDictionary_page_offset();
    }
    chunk.unsetIndex_page_offset();
    chunk.unsetGeospatial_statistics();
    if (!hasKnownOrder(stored, column.leaf().chunk())) {
      chunk.unsetStatistics();
      origin.setColumn_index_length(0);
    }
    return new Placed(
        new ColumnChunk(offset).setMeta_data(chunk), origin, null, offset - pages.offset());
  }

  private Placed encode(LiveGroup group, CopiedColumn column) throws IOException {
    PageCompressor compressor = PageCompressor.like(CompressionCodec.SNAPPY);
    if (column instanceof CopiedColumn.FromSource read) {
      compressor = PageCompressor.like(group.chunkOf(read).getMeta_data().getCodec());
    }
    long offset = out.position();
    var checksum = new CRC32C();
    ChunkWriter.Written written =
        ChunkWriter.write(
            group.valuesOf(column, source),
            column.descriptor(),
            compressor,
            new CheckedOutputStream(out, checksum));
    ColumnMetaData chunk = written.metadata();
    chunk.setKey_value_metadata(CopyMarks.ofChunk(chunk, checksum.getValue()));
    return new Placed(new ColumnChunk(offset).setMeta_data(chunk), null, written, offset);
  }

  /** The order holds up to the first column that is gone or converted, which may make ties. */
  private void keepSortOrder(RowGroup from, RowGroup to) {
    for (int i = 0; i < from.getSorting_columnsSize(); i++) {
      SortingColumn sorted = from.getSorting_columns().get(i);
      OptionalInt index =
          IntStream.range(0, leaves.size())
              .filter(
                  leaf ->
                      leaves.get(leaf).column() instanceof CopiedColumn.FromSource column
                          && column.isUnchanged()
                          && column.leaf().chunk() == sorted.getColumn_idx())
              .findFirst();
      if (index.isEmpty()) {
        return;
      }
      to.addToSorting_columns(sorted.deepCopy().setColumn_idx(index.getAsInt()));
    }
  }

  /** A chunk that has lost rows gets none, since its filter would still vouch for their values. */
  private void writeBloomFilters() throws IOException {
    for (Placed each : placed) {
      ColumnMetaData chunk = each.chunk().getMeta_data();
      chunk.unsetBloom_filter_offset();
      chunk.unsetBloom_filter_length();
      ColumnChunk origin = each.origin();
      Optional<OpenParquet.Range> filter =
          origin == null ? Optional.empty() : source.bloomFilterOf(origin.getMeta_data());
      if (filter.isPresent()) {
        chunk
            .setBloom_filter_offset(out.splice(filter.get(), false))
            .setBloom_filter_length((int) filter.get().length());
      }
    }
  }

  private List<KeyValue> writeIndexes() throws IOException {
    long start = out.position();
    var checksum = new CRC32C();
    var checked = new CheckedOutputStream(out, checksum);
    for (Placed each : placed) {
      byte[] index = columnIndexOf(each);
      if (index.length > 0) {
        each.chunk().setColumn_index_offset(out.position()).setColumn_index_length(index.length);
        checked.write(index);
      }
    }
    for (Placed each : placed) {
      byte[] index = offsetIndexOf(each);
      if (index.length > 0) {
        each.chunk().setOffset_index_offset(out.position()).setOffset_index_length(index.length);
        checked.write(index);
      }
    }
    return CopyMarks.ofFile(
        new OpenParquet.Range(start, out.position() - start), checksum.getValue());
  }

  private byte[] columnIndexOf(Placed each) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ChunkWriter.Written written = each.written();
    if (written == null) {
      Optional<OpenParquet.Range> index = source.columnIndexOf(requireNonNull(each.origin()));
      if (index.isPresent()) {
        source.transfer(index.get(), bytes);
      }
    } else if (written.columnIndex() != null) {
      Util.writeColumnIndex(written.columnIndex(), bytes);
    }
    return bytes.toByteArray();
  }

  private byte[] offsetIndexOf(Placed each) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ChunkWriter.Written written = each.written();
    OffsetIndex index =
        written == null
            ? source.offsetIndexOf(requireNonNull(each.origin())).orElse(null)
            : written.offsetIndex();
    if (index != null) {
      index.getPage_locations().forEach(page -> page.setOffset(page.getOffset() + each.shift()));
      Util.writeOffsetIndex(index, bytes);
    }
    return bytes.toByteArray();
  }
}
