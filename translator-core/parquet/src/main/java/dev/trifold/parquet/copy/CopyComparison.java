package dev.trifold.parquet.copy;

import dev.trifold.error.Text;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Type.Field;
import dev.trifold.parquet.footer.SchemaNode;
import dev.trifold.parquet.page.ChunkValues;
import dev.trifold.parquet.page.ValueBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * Holds a stored copy against its source. Chunks that were kept must have the source's bytes. The
 * others must decode to the source's values, so that a copy outlives a change of the encoder.
 */
final class CopyComparison {
  /** A planned column, and the leaf of the stored copy that shows it. */
  private record Pair(String name, CopiedColumn column, SchemaNode leaf, LevelChange levels) {}

  private final OpenParquet source;
  private final OpenParquet copy;
  private final List<Pair> pairs = new ArrayList<>();
  private final Map<Integer, List<String>> pathsByChunk = new HashMap<>();
  private final Set<String> differences = new LinkedHashSet<>();

  CopyComparison(OpenParquet source, OpenParquet copy) {
    this.source = source;
    this.copy = copy;
  }

  List<String> run(CopiedField schema, List<LiveGroup> groups) throws IOException {
    FileMetaData footer = copy.footer().metadata();
    if (!CopyMarks.FORMAT.equals(copy.footer().property(CopyMarks.FORMAT_KEY))) {
      report("lacks the mark of a copy in a format that this Trifold knows");
      return List.copyOf(differences);
    }
    SchemaNode root = SchemaNode.rootOf(footer);
    notePaths(root, List.of());
    compareGroup(schema, root, "");
    List<Long> rows = groups.stream().map(LiveGroup::rows).toList();
    long total = rows.stream().mapToLong(Long::longValue).sum();
    if (footer.getNum_rows() != total) {
      report("has " + Text.count(footer.getNum_rows(), "row") + ", and its source has " + total);
    } else if (!rows.equals(footer.getRow_groups().stream().map(RowGroup::getNum_rows).toList())) {
      report("has other row groups than its source");
    } else {
      for (int i = 0; i < groups.size(); i++) {
        for (Pair pair : pairs) {
          if (!holds(pair, groups.get(i), footer.getRow_groups().get(i))) {
            report("differs from its source in column " + pair.name());
          }
        }
      }
    }
    if (!hasSoundIndexes()) {
      report("has damaged page indexes");
    }
    return List.copyOf(differences);
  }

  private void compareGroup(CopiedField planned, SchemaNode found, String prefix) {
    Map<String, SchemaNode> unplanned = new LinkedHashMap<>();
    for (SchemaNode child : found.children()) {
      if (unplanned.put(child.name(), child) != null) {
        report("has the column " + prefix + child.name() + " twice");
      }
    }
    List<SchemaElement> wanted = new ArrayList<>();
    for (CopiedField child : planned.children()) {
      String name = prefix + child.element().getName();
      SchemaNode node = unplanned.remove(child.element().getName());
      CopiedColumn column = child.column();
      wanted.add(child.element());
      if (child.element().getName().equals(SchemaPlanner.PLACEHOLDER)) {
        // Under an earlier schema, a field that is gone since may have kept the struct's nullness.
        if (column instanceof CopiedColumn.FromSource) {
          found
              .leaves()
              .findFirst()
              .ifPresent(
                  leaf ->
                      pairs.add(new Pair(name, column, leaf, LevelChange.NONE.keepingOnly(found))));
        } else if (node != null && column != null) {
          pairs.add(new Pair(name, column, node, LevelChange.NONE));
        }
      } else if (node == null) {
        report("lacks the column " + name);
      } else if (!ParquetTypes.areAlike(child.element(), node.element())) {
        report("has another field id or type for column " + name);
      } else if (column == null) {
        compareGroup(child, node, name + ".");
      } else {
        pairs.add(new Pair(name, column, node, LevelChange.NONE));
      }
    }
    for (Field absent : planned.absent()) {
      var element = new SchemaElement(absent.name());
      absent.id().ifPresent(element::setField_id);
      wanted.add(element);
    }
    for (SchemaNode extra : unplanned.values()) {
      wanted.stream()
          .filter(element -> wouldBeReadAs(extra, element))
          .forEach(
              element ->
                  report(
                      "has values for column "
                          + prefix
                          + element.getName()
                          + " that come from another column of its source"));
    }
  }

  private static boolean wouldBeReadAs(SchemaNode node, SchemaElement wanted) {
    return (wanted.isSetField_id() && node.id().isPresent())
        ? node.id().getAsInt() == wanted.getField_id()
        : node.name().equalsIgnoreCase(wanted.getName());
  }

  private boolean holds(Pair pair, LiveGroup group, RowGroup copied) throws IOException {
    ColumnMetaData chunk =
        pair.leaf().chunk() < copied.getColumnsSize()
            ? copied.getColumns().get(pair.leaf().chunk()).getMeta_data()
            : null;
    if (chunk == null
        || chunk.getType() != pair.leaf().element().getType()
        || !chunk.getPath_in_schema().equals(pathsByChunk.get(pair.leaf().chunk()))) {
      return false;
    }
    long pages;
    Optional<Long> filter;
    try {
      pages = copy.checksum(copy.pagesOf(chunk));
      filter = checksumOfFilter(copy, chunk);
    } catch (ParquetDecodingException e) {
      return false;
    }
    if (pair.column() instanceof CopiedColumn.FromSource column) {
      ColumnMetaData origin = group.chunkOf(column).getMeta_data();
      if (column.isUnchanged()
          && filter.isPresent()
          && !filter.equals(checksumOfFilter(source, origin))) {
        return false;
      }
      if (group.keepsBytes(column)) {
        return chunk.getCodec() == origin.getCodec()
            && chunk.getNum_values() == origin.getNum_values()
            && (!chunk.isSetStatistics() || chunk.getStatistics().equals(origin.getStatistics()))
            && chunk.getTotal_compressed_size() == origin.getTotal_compressed_size()
            && pages == source.checksum(source.pagesOf(origin));
      }
    }
    boolean standsIn =
        !pair.levels().isNone() && !pair.leaf().name().equals(SchemaPlanner.PLACEHOLDER);
    if (!standsIn && !CopyMarks.ofChunk(chunk, pages).equals(chunk.getKey_value_metadata())) {
      return false;
    }
    long expected = digest(group.valuesOf(pair.column(), source), LevelChange.NONE);
    try {
      return expected == digest(copy.read(copied, pair.leaf()), pair.levels());
    } catch (ParquetDecodingException e) {
      return false;
    }
  }

  private void notePaths(SchemaNode group, List<String> parent) {
    for (SchemaNode child : group.children()) {
      List<String> path = Stream.concat(parent.stream(), Stream.of(child.name())).toList();
      pathsByChunk.put(child.chunk(), path);
      notePaths(child, path);
    }
  }

  private boolean hasSoundIndexes() throws IOException {
    String[] mark = String.valueOf(copy.footer().property(CopyMarks.INDEXES_KEY)).split(",");
    try {
      return mark.length == 3
          && copy.checksum(copy.range(Long.parseLong(mark[0]), Long.parseLong(mark[1])))
              == Long.parseLong(mark[2]);
    } catch (NumberFormatException | ParquetDecodingException e) {
      return false;
    }
  }

  private static Optional<Long> checksumOfFilter(OpenParquet file, ColumnMetaData chunk)
      throws IOException {
    Optional<OpenParquet.Range> filter = file.bloomFilterOf(chunk);
    return filter.isPresent() ? Optional.of(file.checksum(filter.get())) : Optional.empty();
  }

  /** Of the levels and values in their order, however they are cut into pages or encoded. */
  private static long digest(ChunkValues chunk, LevelChange change) {
    long levels = 0;
    var values = new CRC32C();
    for (ValueBatch read = chunk.next(); read != null; read = chunk.next()) {
      ValueBatch batch = change.apply(read);
      for (int i = 0; i < batch.size(); i++) {
        levels =
            Fingerprint.mix(
                levels
                    + 1
                    + ((long) batch.repetitions()[i] << Integer.SIZE)
                    + batch.definitions()[i]);
      }
      int[] ids = batch.ids();
      for (int i = 0; i < batch.valueCount(); i++) {
        batch.values().digest(ids == null ? i : ids[i], values);
      }
    }
    return levels ^ values.getValue();
  }

  private void report(String clause) {
    differences.add("The copy " + copy.location().display() + " " + clause + ".");
  }
}
