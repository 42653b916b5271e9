package dev.trifold.iceberg.manifest;

import dev.trifold.model.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of a manifest. Our files' data and file sequence numbers are always equal. */
public record ManifestEntry(
    int status, long snapshotId, long sequenceNumber, long firstRowId, ContentFile file) {
  static final int EXISTING = 0;
  public static final int ADDED = 1;
  public static final int DELETED = 2;
  public static final long NO_ROW_ID = -1;

  void write(AvroOut out, ManifestLayout layout) {
    ContentFile.Deletes deletes = file.deletes();
    out.number(status).optional(snapshotId).optional(sequenceNumber).optional(sequenceNumber);
    out.number(deletes == null ? 0 : 1)
        .text(file.path())
        .text(deletes != null && deletes.offset() >= 0 ? "PUFFIN" : "PARQUET");
    for (int i = 0; i < layout.partitionTypes().size(); i++) {
      ValueEncoding.writePartition(out, layout.partitionTypes().get(i), file.partition().get(i));
    }
    out.number(file.rows()).number(file.bytes()).raw(file.metrics(), file.metrics().length);
    if (layout.hasSizes()) {
      out.raw(file.sizes(), file.sizes().length);
    }
    if (deletes == null) {
      out.number(0);
    } else {
      out.number(1).text(deletes.dataPath());
    }
    if (layout.hasRowIds()) {
      out.optional(firstRowId)
          .optional(deletes == null ? -1 : deletes.offset())
          .optional(deletes == null ? -1 : deletes.length());
    }
  }

  static ManifestEntry read(AvroIn in, ManifestLayout layout) {
    int status = in.smallNumber();
    long snapshotId = in.optional();
    long sequenceNumber = in.optional();
    in.optional(); // file_sequence_number
    in.number(); // content
    String path = in.text();
    in.skip(in.smallNumber()); // file_format
    List<@Nullable Object> partition = new ArrayList<>(layout.partitionTypes().size());
    for (Type type : layout.partitionTypes()) {
      partition.add(ValueEncoding.readPartition(in, type));
    }
    long rows = in.number();
    long bytes = in.number();
    int metricsStart = in.position();
    MetricsEncoder.skip(in);
    byte[] metrics = in.since(metricsStart);
    byte[] sizes = layout.hasSizes() ? MetricsEncoder.copySizes(in) : ContentFile.noSizes();
    String dataPath = in.isPresent() ? in.text() : null;
    long firstRowId = layout.hasRowIds() ? in.optional() : ManifestEntry.NO_ROW_ID;
    long offset = layout.hasRowIds() ? in.optional() : -1;
    long length = layout.hasRowIds() ? in.optional() : -1;
    return new ManifestEntry(
        status,
        snapshotId,
        sequenceNumber,
        firstRowId,
        new ContentFile(
            path,
            partition,
            rows,
            bytes,
            metrics,
            sizes,
            dataPath == null ? null : new ContentFile.Deletes(dataPath, offset, length)));
  }
}
