package dev.trifold.parquet.copy;

import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A node of a copy's schema.
 *
 * @param column null for a group
 * @param absent the fields of a struct that the source lacks, as the layout names them
 */
record CopiedField(
    SchemaElement element,
    List<CopiedField> children,
    @Nullable CopiedColumn column,
    List<Field> absent) {
  /** A leaf with its path in the copy. */
  record Leaf(List<String> path, SchemaElement element, CopiedColumn column) {}

  static CopiedField group(SchemaElement element, List<CopiedField> children) {
    return new CopiedField(element.setNum_children(children.size()), children, null, List.of());
  }

  static CopiedField leaf(SchemaElement element, CopiedColumn column) {
    return new CopiedField(element, List.of(), column, List.of());
  }

  /** This node and all below it, as a footer lists them. */
  List<SchemaElement> elements() {
    List<SchemaElement> elements = new ArrayList<>(List.of(element));
    children.forEach(child -> elements.addAll(child.elements()));
    return elements;
  }

  /** The leaves below this node, in the order of their chunks. */
  List<Leaf> leaves() {
    List<Leaf> leaves = new ArrayList<>();
    children.forEach(child -> child.gather(List.of(), leaves));
    return leaves;
  }

  private void gather(List<String> parent, List<Leaf> into) {
    List<String> path = new ArrayList<>(parent);
    path.add(element.getName());
    if (column != null) {
      into.add(new Leaf(path, element, column));
    }
    children.forEach(child -> child.gather(path, into));
  }
}
