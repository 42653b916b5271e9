package dev.trifold.parquet.footer;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A data file's footer, decoded.
 *
 * @param fileBytes the file's true size
 * @param checksum of the footer's bytes, which tells this file from another of its name
 */
public record ParquetFooter(FileMetaData metadata, long fileBytes, long checksum) {
  /** The property in which Arrow's writers embed their own schema. */
  public static final String ARROW_SCHEMA = "ARROW:schema";

  /**
   * Readers go by the row groups, so their sum replaces the count that the footer gives for all.
   */
  static ParquetFooter decode(Location file, byte[] bytes, long fileBytes, FooterDecoder decoder) {
    try {
      FileMetaData metadata = decoder.decode(bytes);
      metadata.setNum_rows(rowsOf(metadata));
      var checksum = new CRC32C();
      checksum.update(bytes);
      return new ParquetFooter(metadata, fileBytes, checksum.getValue());
    } catch (IOException e) {
      throw damaged(file, e);
    }
  }

  private static long rowsOf(FileMetaData metadata) throws IOException {
    if (metadata.getSchemaSize() == 0) {
      throw new IOException("it has no schema");
    }
    int leaves = 0;
    for (SchemaElement element : metadata.getSchema().subList(1, metadata.getSchemaSize())) {
      leaves += element.isSetType() && element.getNum_children() == 0 ? 1 : 0;
    }
    long rows = 0;
    for (RowGroup group : metadata.getRow_groups()) {
      if (group.getColumnsSize() != leaves || group.getNum_rows() < 0) {
        throw new IOException("a row group does not match its schema");
      }
      rows += group.getNum_rows();
    }
    return rows;
  }

  /** Some writers give 0 as the place of a dictionary that is not there. */
  public static boolean locatesDictionary(ColumnMetaData chunk) {
    return chunk.getDictionary_page_offset() > 0
        && chunk.getDictionary_page_offset() < chunk.getData_page_offset();
  }

  public static long firstPageOf(ColumnMetaData chunk) {
    return locatesDictionary(chunk)
        ? chunk.getDictionary_page_offset()
        : chunk.getData_page_offset();
  }

  /** The error for a data file whose content cannot be decoded. */
  public static TrifoldException damaged(Location file, Exception cause) {
    return new TrifoldException(
        TrifoldException.Kind.FAILED,
        ErrorCode.DATA_FILE_DAMAGED,
        file.display() + " is not a readable Parquet file: " + Text.reasonOf(cause) + ".",
        "Restore it, or remove it from the source table.",
        cause);
  }

  /** A value of the footer's own properties, or null. */
  public @Nullable String property(String key) {
    for (KeyValue property :
        metadata.isSetKey_value_metadata()
            ? metadata.getKey_value_metadata()
            : List.<KeyValue>of()) {
      if (property.getKey().equals(key)) {
        return String.valueOf(property.getValue());
      }
    }
    return null;
  }
}
