package dev.trifold.parquet.footer;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;

/**
 * A node of a data file's schema.
 *
 * @param chunk a leaf's place among the column chunks, or -1 for a group
 * @param repetition the repetition level of this node's values
 * @param definition the definition level at which this node is not null
 */
public record SchemaNode(
    SchemaElement element, List<SchemaNode> children, int chunk, int repetition, int definition) {
  public static SchemaNode rootOf(FileMetaData footer) {
    return read(footer.getSchemaIterator(), new AtomicInteger(), 0, 0, true);
  }

  public String name() {
    return element.getName();
  }

  public OptionalInt id() {
    return element.isSetField_id() ? OptionalInt.of(element.getField_id()) : OptionalInt.empty();
  }

  public boolean isLeaf() {
    return chunk >= 0;
  }

  public boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  /** The leaves at or below this node, in the order of their chunks. */
  public Stream<SchemaNode> leaves() {
    return isLeaf() ? Stream.of(this) : children.stream().flatMap(SchemaNode::leaves);
  }

  private static SchemaNode read(
      Iterator<SchemaElement> elements,
      AtomicInteger chunks,
      int parentRepetition,
      int parentDefinition,
      boolean root) {
    SchemaElement element = elements.next();
    FieldRepetitionType kind = root ? FieldRepetitionType.REQUIRED : element.getRepetition_type();
    int repetition = parentRepetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
    int definition = parentDefinition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
    List<SchemaNode> children = new ArrayList<>();
    while (children.size() < element.getNum_children() && elements.hasNext()) {
      children.add(read(elements, chunks, repetition, definition, false));
    }
    boolean leaf = !root && element.isSetType() && children.isEmpty();
    return new SchemaNode(
        element, children, leaf ? chunks.getAndIncrement() : -1, repetition, definition);
  }
}
