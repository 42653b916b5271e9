package dev.trifold.parquet.copy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.TableState;
import dev.trifold.parquet.footer.FieldMatcher;
import dev.trifold.parquet.footer.FooterDecoder;
import dev.trifold.parquet.footer.FooterInspector;
import dev.trifold.parquet.footer.ParquetFooter;
import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.footer.StoredColumn;
import dev.trifold.parquet.footer.StoredFooter;
import dev.trifold.parquet.page.PageCompressor;
import dev.trifold.spi.PlannedCopy;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * The copy of one Parquet data file. Planning it reads the file's footer, and nothing else. A plan
 * may wait long for its turn, so it keeps no decoded footer.
 */
public final class ParquetCopy implements PlannedCopy {
  /** The window on the source, and the parts of an upload. */
  private static final long BUFFER_BYTES = 16 << 20;

  private final Storage storage;
  private final Location file;
  private final StoredFooter stored;
  private final FooterDecoder decoder;
  private final Optional<DeletionVector> applied;
  private final Inspection inspection;
  private final CopiedField schema;
  private final List<List<String>> leftOut;
  private final boolean changesAnything;
  private final long digest;
  private final long rows;
  private final long pageBytes;

  private ParquetCopy(
      Storage storage,
      FooterInspector inspector,
      TableState state,
      DataFile file,
      CopyLayout layout,
      StoredFooter stored,
      FooterDecoder decoder,
      ParquetFooter footer) {
    this.storage = storage;
    this.file = file.location();
    this.stored = stored;
    this.decoder = decoder;
    SchemaNode root = checkedSchema(file.location(), footer.metadata());
    boolean mappedById = state.mappedById();
    this.applied =
        file.deletionVector()
            .filter(
                vector ->
                    vector.cardinality() > 0
                        && layout.options().contains(CopyLayout.Option.WITHOUT_DELETED_ROWS));
    this.inspection =
        inspector.inspectForCopy(state, file, footer, mappedById, applied.isPresent());
    Set<String> ancient =
        inspection.hazards().stream()
            .filter(hazard -> hazard.kind() == Hazard.Kind.LEGACY_CALENDAR)
            .map(Hazard::column)
            .collect(Collectors.toSet());
    var planner =
        new SchemaPlanner(
            state, file, layout, footer, new FieldMatcher(footer.metadata(), mappedById), ancient);
    this.schema = planner.plan(root);
    this.leftOut = List.copyOf(planner.leftOut());
    this.changesAnything =
        applied.isPresent()
            || footer.property(ParquetFooter.ARROW_SCHEMA) != null
            || !isAsPlanned(footer, schema, root);
    List<ColumnMetaData> encoded = chunksToEncode(footer);
    this.digest = digestOf(footer, encoded);
    this.rows =
        footer.metadata().getNum_rows() - applied.map(DeletionVector::cardinality).orElse(0L);
    // A footer does not tell the size of pages, and some writers put a whole chunk into one.
    this.pageBytes =
        encoded.stream()
            .mapToLong(
                chunk -> chunk.getTotal_compressed_size() + 2 * chunk.getTotal_uncompressed_size())
            .max()
            .orElse(0);
  }

  public static PlannedCopy plan(
      Storage storage,
      FooterInspector inspector,
      TableState state,
      DataFile file,
      CopyLayout layout,
      StoredFooter stored,
      FooterDecoder decoder) {
    return stored.use(
        decoder,
        0,
        footer ->
            new ParquetCopy(storage, inspector, state, file, layout, stored, decoder, footer));
  }

  @Override
  public Inspection inspection() {
    return inspection;
  }

  @Override
  public boolean changesAnything() {
    return changesAnything;
  }

  @Override
  public List<List<String>> leftOut() {
    return leftOut;
  }

  @Override
  public long digest() {
    return digest;
  }

  private long digestOf(ParquetFooter footer, List<ColumnMetaData> encoded) {
    var elements = new ByteArrayOutputStream();
    var text = new StringJoiner("\n");
    try {
      encoded.stream()
          .map(ColumnMetaData::getCodec)
          .distinct()
          .sorted()
          .forEach(codec -> text.add(codec + " " + PageCompressor.LIBRARY));
      Util.writeFileMetaData(new FileMetaData(1, schema.elements(), 0, List.of()), elements);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    text.add(CopyMarks.REWRITER_VERSION + " " + footer.fileBytes() + " " + footer.checksum());
    // Copies from before the suffix kept the values of deleted rows in their dictionaries.
    text.add(applied.map(vector -> vector.id() + " erased").orElse(""));
    schema.leaves().forEach(leaf -> text.add(leaf.column().identity()));
    return Fingerprint.of(text.add(elements.toString(StandardCharsets.ISO_8859_1)).toString())
        .low();
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public void writeTo(SplicingStream out) throws IOException {
    try {
      stored.use(decoder, BUFFER_BYTES + pageBytes, footer -> write(footer, out));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (ParquetDecodingException e) {
      throw ParquetFooter.damaged(file, e);
    }
  }

  @Override
  public List<String> differences(Location copy) {
    Optional<StoredFile> found = storage.stat(copy);
    if (found.isEmpty()) {
      return List.of("The copy " + copy.display() + " does not exist.");
    }
    return stored.use(
        decoder, 2 * BUFFER_BYTES + pageBytes, footer -> differences(footer, found.get()));
  }

  private boolean write(ParquetFooter footer, SplicingStream out) {
    try {
      new CopyWriter(new OpenParquet(storage, file, footer), schema, out).write(groupsOf(footer));
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> differences(ParquetFooter footer, StoredFile copy) {
    ParquetFooter copied;
    try {
      copied = StoredFooter.read(storage, copy.location(), copy.bytes());
    } catch (TrifoldException e) {
      if (!e.is(ErrorCode.DATA_FILE_DAMAGED)) {
        throw e;
      }
      return List.of("The copy " + e.problem());
    }
    try {
      return new CopyComparison(
              new OpenParquet(storage, file, footer),
              new OpenParquet(storage, copy.location(), copied))
          .run(schema, groupsOf(footer));
    } catch (IOException | ParquetDecodingException e) {
      throw ParquetFooter.damaged(file, e);
    }
  }

  /** The source's chunks that may not stay bytes. */
  private List<ColumnMetaData> chunksToEncode(ParquetFooter footer) {
    List<ColumnMetaData> chunks = new ArrayList<>();
    for (CopiedField.Leaf leaf : schema.leaves()) {
      if (leaf.column() instanceof CopiedColumn.FromSource column
          && (applied.isPresent() || !column.isUnchanged())) {
        chunks.addAll(StoredColumn.of(footer.metadata(), column.leaf()).chunks());
      }
    }
    return chunks;
  }

  private List<LiveGroup> groupsOf(ParquetFooter footer) {
    return LiveGroup.allOf(file, footer.metadata(), applied);
  }

  /** Partition columns that the file holds may stand anywhere in it. */
  private static boolean isAsPlanned(ParquetFooter footer, CopiedField planned, SchemaNode group) {
    Map<String, SchemaNode> byName = new HashMap<>();
    group.children().forEach(child -> byName.put(child.name(), child));
    for (CopiedField child : planned.children()) {
      SchemaNode node = byName.get(child.element().getName());
      if (node == null
          || !ParquetTypes.areAlike(child.element(), node.element())
          || !isAsPlanned(footer, child, node)
          || (child.column() instanceof CopiedColumn.FromSource column
              && !(column.isUnchanged() && column.leaf().chunk() == node.chunk()))
          || (child.column() instanceof CopiedColumn.Repeated constant
              && !holdsOnly(footer, node, constant))) {
        return false;
      }
    }
    return planned.children().size() == group.children().size();
  }

  /** Whether the statistics prove it. They ignore NaN and the sign of zero, so not for floats. */
  private static boolean holdsOnly(
      ParquetFooter footer, SchemaNode leaf, CopiedColumn.Repeated constant) {
    Object value = constant.value();
    byte[] bytes = value == null ? null : constant.values(1).bytesAt(0);
    for (ColumnMetaData chunk : StoredColumn.of(footer.metadata(), leaf).chunks()) {
      var stats = chunk.getStatistics();
      if (stats == null
          || !stats.isSetNull_count()
          || stats.getNull_count() != (bytes == null ? chunk.getNum_values() : 0)
          || !Arrays.equals(bytes, stats.getMin_value())
          || !Arrays.equals(bytes, stats.getMax_value())) {
        return false;
      }
    }
    return !(value instanceof Float || value instanceof Double);
  }

  /** Checks what the rest of this package takes for granted of a footer. */
  private static SchemaNode checkedSchema(Location file, FileMetaData footer) {
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        if (!chunk.isSetMeta_data()
            || chunk.isSetCrypto_metadata()
            || (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty())) {
          throw CopyRefusals.notSelfContained(file);
        }
      }
    }
    return SchemaNode.rootOf(footer);
  }
}
