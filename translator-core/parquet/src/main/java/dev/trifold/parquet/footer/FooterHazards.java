package dev.trifold.parquet.footer;

import dev.trifold.model.Column;
import dev.trifold.model.Hazard;
import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Lays a data file's schema over the table's. What it finds holds for every file of that schema.
 */
final class FooterHazards {
  /** As in a table that Iceberg writes, so that a wide table's manifests stay small. */
  private static final int MAX_DESCRIBED_COLUMNS = 100;

  /**
   * A primitive field of the table, at any depth, with its leaf in the file.
   *
   * @param isListed whether it is stored in a form that all readers take as it is
   * @param isComparable whether the footer's bounds are numbers of the same meaning as the log's
   */
  record Leaf(
      Field field, String column, SchemaNode node, boolean isListed, boolean isComparable) {}

  /** An array of structs that the file allows to be null. */
  record NullableArray(String column, SchemaNode node) {}

  /** A field that the file lacks, in a struct that it has. */
  record Absent(Field field, String column) {}

  private final Type.Struct schema;
  private final List<SchemaElement> fileSchema;
  private final boolean mappedById;
  private final FieldMatcher matcher;
  private final boolean bothHaveIds;
  private final Map<List<String>, OptionalInt> fieldIds = new LinkedHashMap<>();
  private final IdentityHashMap<Field, Leaf> leafOfField = new IdentityHashMap<>();
  private final Map<List<String>, OptionalInt> storedNames = new LinkedHashMap<>();
  private final List<Absent> absent = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private final List<NullableArray> nullableArrays = new ArrayList<>();
  private final List<Hazard> hazards = new ArrayList<>();
  private final List<Column> columnsWithStats;
  private final BitSet described = new BitSet();

  FooterHazards(Type.Struct schema, FileMetaData footer, boolean mappedById) {
    this.schema = schema;
    this.fileSchema = footer.getSchema();
    this.mappedById = mappedById;
    this.matcher = new FieldMatcher(footer, mappedById);
    this.columnsWithStats = Column.leavesOf(schema);
    IntStream.range(0, columnsWithStats.size())
        .boxed()
        .sorted(Comparator.comparingInt(i -> columnsWithStats.get(i).path().size()))
        .limit(MAX_DESCRIBED_COLUMNS)
        .forEach(described::set);
    boolean tableHasIds = schema.fields().get(0).id().isPresent();
    this.bothHaveIds = matcher.fileHasIds() && tableHasIds;
    SchemaNode root = SchemaNode.rootOf(footer);
    struct(schema, root, "", List.of());
    if (schema.fields().get(0).reading().goesOnlyById()) {
      noteNames(schema, root, List.of(), false);
      hazards.add(new Hazard(Kind.STORED_NAMES, "", storedNames));
    }
    if (!matcher.fileHasIds()) {
      report(Kind.NO_FIELD_IDS, "");
    } else if (!tableHasIds) {
      hazards.add(new Hazard(Kind.WRITERS_FIELD_IDS, "", fieldIds));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Versions that share a schema share the object.
  boolean holdFor(Type.Struct tableSchema, FileMetaData footer, boolean byId) {
    return tableSchema == schema
        && byId == mappedById
        && (footer.getSchema() == fileSchema || footer.getSchema().equals(fileSchema));
  }

  List<Leaf> leaves() {
    return leaves;
  }

  List<Absent> absent() {
    return absent;
  }

  /** Whether nothing tells which of the table's columns the file holds. */
  boolean isUnmapped() {
    return !matcher.fileHasIds()
        && schema.fields().stream()
            .allMatch(field -> field.reading().mappedNames().filter(List::isEmpty).isPresent());
  }

  List<NullableArray> nullableArrays() {
    return nullableArrays;
  }

  /** See {@link Column#leavesOf}. */
  List<Column> columnsWithStats() {
    return columnsWithStats;
  }

  /** Those that get statistics though the log has none: the first ones, and nested ones last. */
  BitSet described() {
    return described;
  }

  List<Hazard> found() {
    return hazards;
  }

  /** Null if the file lacks the field. */
  @Nullable Leaf leafOf(Field field) {
    return leafOfField.get(field);
  }

  private void struct(Type type, SchemaNode group, String prefix, List<String> path) {
    for (SchemaNode child : group.children()) {
      if (child.id().isPresent()) {
        // A column that the schema lacks counts too, since a target's column may have its id.
        fieldIds.put(below(path, child.name()), child.id());
      }
    }
    Set<SchemaNode> known = Collections.newSetFromMap(new IdentityHashMap<>());
    for (FieldMatcher.Match match : matcher.match(type.children(), group)) {
      Field field = match.field();
      String column = prefix + field.name();
      SchemaNode named = match.named();
      SchemaNode numbered = match.numbered();
      SchemaNode read = match.read();
      if (read == null) {
        absent.add(new Absent(field, column));
      }
      if (named != null && !field.reading().goesOnlyById()) {
        if (bothHaveIds && (numbered == null || !numbered.name().equals(named.name()))) {
          report(Kind.FOREIGN_FIELD_IDS, column);
        } else if (!named.name().equals(field.physicalName())) {
          report(bothHaveIds ? Kind.FOUND_ONLY_BY_ID : Kind.NAME_CASE, column);
        }
      } else if (named == null && numbered != null) {
        report(read == null ? Kind.FOREIGN_FIELD_IDS : Kind.FOUND_ONLY_BY_ID, column);
      }
      if (read != null) {
        known.add(read);
        value(field, read, column, path, false);
      }
    }
    if (known.isEmpty() && !path.isEmpty() && schema.fields().get(0).reading().goesOnlyById()) {
      report(Kind.HOLLOW_STRUCT, prefix.substring(0, prefix.length() - 1));
    }
    for (SchemaNode child : group.children()) {
      if (!known.contains(child)) {
        Map<List<String>, OptionalInt> inside = new LinkedHashMap<>();
        gather(child, below(path, child.name()), inside);
        hazards.add(new Hazard(Kind.UNKNOWN_COLUMN, prefix + child.name(), inside));
        if (child.id().isPresent()) {
          report(Kind.UNKNOWN_FIELD_ID, prefix + child.name());
        }
      }
    }
  }

  /**
   * The paths at and below a node that no type explains, with arrays and maps told by their shape.
   */
  private static void gather(
      SchemaNode node, List<String> path, Map<List<String>, OptionalInt> into) {
    into.put(path, node.id());
    List<SchemaNode> children = node.children();
    if (children.size() != 1 || !children.get(0).isRepeated()) {
      children.forEach(child -> gather(child, below(path, child.name()), into));
      return;
    }
    List<SchemaNode> entry = children.get(0).children();
    if (entry.size() == 2 && node.element().getConverted_type() != ConvertedType.LIST) {
      gather(entry.get(0), below(path, "key"), into);
      gather(entry.get(1), below(path, "value"), into);
    } else {
      gather(entry.size() == 1 ? entry.get(0) : children.get(0), below(path, "element"), into);
    }
  }

  private void noteNames(Type type, SchemaNode node, List<String> path, boolean isElement) {
    var read = new IdentityHashMap<Field, SchemaNode>();
    boolean twoLevels = false;
    if (type instanceof Type.ListOf list) {
      Optional<FieldMatcher.Elements> elements = FieldMatcher.elements(list, node, isElement);
      elements.ifPresent(found -> read.put(list.element(), found.node()));
      twoLevels = elements.filter(FieldMatcher.Elements::twoLevels).isPresent();
    } else if (type instanceof Type.MapOf map) {
      FieldMatcher.entries(node)
          .ifPresent(
              entry -> {
                read.put(map.key(), entry.children().get(0));
                read.put(map.value(), entry.children().get(1));
              });
    } else if (type instanceof Type.Struct) {
      node.children()
          .forEach(child -> storedNames.put(below(path, child.name()), OptionalInt.empty()));
      for (FieldMatcher.Match match : matcher.match(type.children(), node)) {
        Optional.ofNullable(match.read()).ifPresent(child -> read.put(match.field(), child));
      }
    }
    for (Field field : type.children()) {
      SchemaNode child = read.get(field);
      if (child != null) {
        List<String> stored =
            below(path, type instanceof Type.Struct ? child.name() : field.name());
        storedNames.put(stored, field.id());
        noteNames(field.type(), child, stored, twoLevels);
      }
    }
  }

  private void value(
      Field field, SchemaNode node, String column, List<String> parent, boolean isElement) {
    List<String> path = below(parent, field.physicalName());
    fieldIds.put(path, node.id());
    Type type = field.type();
    boolean isGroup = !type.children().isEmpty() || type == Type.Simple.VARIANT;
    boolean isArray = type instanceof Type.ListOf;
    if (!isArray && (isGroup == node.isLeaf() || (node.isRepeated() && !isElement))) {
      report(Kind.OTHER_TYPE, column);
    } else if (type instanceof Type.Struct) {
      struct(type, node, column + ".", path);
    } else if (type instanceof Type.ListOf list) {
      Optional<FieldMatcher.Elements> elements = FieldMatcher.elements(list, node, isElement);
      if (elements.isEmpty() || elements.get().legacy()) {
        report(Kind.LEGACY_LIST, column);
      }
      if (list.element().type() instanceof Type.Struct
          && !node.isLeaf()
          && node.element().getRepetition_type() == FieldRepetitionType.OPTIONAL) {
        nullableArrays.add(new NullableArray(column, node));
      }
      elements.ifPresent(
          found -> inner(list.element(), found.node(), column, path, found.twoLevels()));
    } else if (type instanceof Type.MapOf map) {
      FieldMatcher.entries(node)
          .ifPresentOrElse(
              entry -> {
                inner(map.key(), entry.children().get(0), column, path, false);
                inner(map.value(), entry.children().get(1), column, path, false);
              },
              () -> report(Kind.OTHER_TYPE, column));
    } else if (type == Type.Simple.VARIANT) {
      if (node.children().stream().anyMatch(part -> part.name().equals("typed_value"))) {
        report(Kind.SHREDDED_VARIANT, column);
      }
    } else {
      primitive(field, node, column);
    }
  }

  /** An element, key or value. An id that the table does not know is as good as none. */
  private void inner(
      Field field, SchemaNode node, String parent, List<String> path, boolean isElement) {
    if (bothHaveIds && (field.id().isEmpty() || !field.id().equals(node.id()))) {
      report(Kind.MISSING_INNER_IDS, parent + "." + field.name());
    }
    value(field, node, parent + "." + field.name(), path, isElement);
  }

  private void primitive(Field field, SchemaNode node, String column) {
    var stored = new StoredColumn(node.element(), List.of());
    List<Kind> kinds = StoredForms.hazardsOf(stored, field);
    var leaf =
        new Leaf(
            field,
            column,
            node,
            kinds.stream().allMatch(Kind.NEEDS_ROW_READER::equals),
            stored.holds(field.type()) && !stored.isUnsigned() && !stored.hasOtherUnitThanMicros());
    leaves.add(leaf);
    leafOfField.put(field, leaf);
    kinds.forEach(kind -> report(kind, column));
    if (StoredForms.isNarrower(stored, field.type())) {
      report(Kind.NARROWER_NUMBER, column);
    }
  }

  private void report(Kind kind, String column) {
    hazards.add(new Hazard(kind, column));
  }

  private static List<String> below(List<String> parent, String name) {
    List<String> path = new ArrayList<>(parent);
    path.add(name);
    return path;
  }
}
