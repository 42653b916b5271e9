package dev.trifold.parquet.page;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a column chunk, a page for each batch, and holds none of them. Parquet's own writer learns
 * its dictionary last, and so must hold the whole chunk.
 */
public final class ChunkWriter {
  /**
   * What describes a chunk. Offsets count from its first byte, and its type is left to the caller.
   */
  public record Written(
      ColumnMetaData metadata,
      @Nullable OffsetIndex offsetIndex,
      @Nullable ColumnIndex columnIndex) {}

  private static final int MAX_BOUND_BYTES = 1024;
  private static final int MAX_PAGE_BOUND_BYTES = 64;

  private final ColumnDescriptor column;
  private final OutputStream out;
  private final CompressionCodec codec;
  private final PageEncoder encoder;
  private final Statistics<?> stats;
  private final ColumnIndexBuilder index;
  private final List<PageLocation> pages = new ArrayList<>();
  private final Map<Encoding, Integer> pagesByEncoding = new EnumMap<>(Encoding.class);
  private long storedBytes;
  private long plainBytes;
  private long entries;
  private long rows;
  private boolean bounded = true;
  private boolean pagesStartRows = true;

  private ChunkWriter(ColumnDescriptor column, PageCompressor compressor, OutputStream out) {
    this.column = column;
    this.out = out;
    this.codec = compressor.codec();
    this.encoder = new PageEncoder(column, compressor);
    this.stats = Statistics.createStats(column.getPrimitiveType());
    this.index = ColumnIndexBuilder.getBuilder(column.getPrimitiveType(), MAX_PAGE_BOUND_BYTES);
  }

  /** Writes a chunk of at least one entry. A batch that is given again is not encoded again. */
  public static Written write(
      ChunkValues values, ColumnDescriptor column, PageCompressor compressor, OutputStream out)
      throws IOException {
    return new ChunkWriter(column, compressor, out).writeAll(values);
  }

  private Written writeAll(ChunkValues values) throws IOException {
    PlainValues dictionary = values.dictionary();
    if (dictionary != null) {
      append(encoder.dictionary(dictionary));
    }
    var bounds =
        new PageBounds(column.getPrimitiveType(), dictionary == null ? 0 : dictionary.count());
    ValueBatch batch = values.next();
    while (batch != null) {
      PageEncoder.Page page = encoder.data(batch);
      Statistics<?> pageStats = bounds.of(batch);
      ValueBatch encoded = batch;
      do {
        describe(encoded, page, pageStats);
        append(page);
        batch = values.next();
      } while (encoded.equals(batch));
    }
    PrimitiveType type = column.getPrimitiveType();
    return new Written(
        metadata(dictionary != null),
        pagesStartRows ? new OffsetIndex(pages) : null,
        pagesStartRows && bounded
            ? ParquetMetadataConverter.toParquetColumnIndex(type, index.build())
            : null);
  }

  private void describe(ValueBatch batch, PageEncoder.Page page, Statistics<?> pageStats) {
    pages.add(new PageLocation(storedBytes, page.storedBytes(), rows));
    pagesByEncoding.merge(PageEncoder.encodingOf(batch), 1, Integer::sum);
    pagesStartRows &= batch.repetitions()[0] == 0;
    bounded &= pageStats.hasNonNullValue() || batch.valueCount() == 0;
    stats.mergeStatistics(pageStats);
    index.add(pageStats);
    entries += batch.size();
    rows += column.getMaxRepetitionLevel() == 0 ? batch.size() : batch.rows();
  }

  private void append(PageEncoder.Page page) throws IOException {
    out.write(page.header().array(), 0, page.header().remaining());
    out.write(page.body().array(), 0, page.body().remaining());
    storedBytes += page.storedBytes();
    plainBytes += page.plainBytes();
  }

  private ColumnMetaData metadata(boolean hasDictionary) {
    var metadata =
        new ColumnMetaData()
            .setCodec(codec)
            .setNum_values(entries)
            .setTotal_compressed_size(storedBytes)
            .setTotal_uncompressed_size(plainBytes)
            .setData_page_offset(pages.get(0).getOffset())
            .setStatistics(
                bounded
                    ? ParquetMetadataConverter.toParquetStatistics(stats, MAX_BOUND_BYTES)
                    : new org.apache.parquet.format.Statistics());
    metadata.getStatistics().setNull_count(stats.getNumNulls());
    Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    encodings.addAll(pagesByEncoding.keySet());
    if (hasDictionary) {
      encodings.add(Encoding.PLAIN_DICTIONARY);
      metadata.setDictionary_page_offset(0);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN_DICTIONARY, 1));
    }
    pagesByEncoding.forEach(
        (encoding, count) ->
            metadata.addToEncoding_stats(
                new PageEncodingStats(PageType.DATA_PAGE, encoding, count)));
    return metadata.setEncodings(List.copyOf(encodings));
  }
}
