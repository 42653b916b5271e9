package dev.trifold.delta.datafile;

import dev.trifold.model.Hazard;
import dev.trifold.model.Hazard.Kind;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/** Lays a data file's schema over the table's, and finds what the log does not tell. */
final class FooterHazards {
  private final Location file;
  private final FileMetaData footer;
  private final FieldMatcher matcher;
  private final boolean bothHaveIds;
  private final Map<List<String>, OptionalInt> fieldIds = new LinkedHashMap<>();
  private final IdentityHashMap<Field, StoredColumn> stored = new IdentityHashMap<>();
  private final List<Hazard> hazards = new ArrayList<>();

  FooterHazards(Type.Struct schema, Location file, FileMetaData footer, boolean mappedById) {
    this.file = file;
    this.footer = footer;
    this.matcher = new FieldMatcher(footer, mappedById);
    boolean tableHasIds = schema.fields().get(0).id().isPresent();
    this.bothHaveIds = matcher.fileHasIds() && tableHasIds;
    struct(schema, SchemaNode.rootOf(footer), "", List.of());
    if (matcher.fileHasIds() && !tableHasIds) {
      hazards.add(new Hazard(Kind.WRITERS_FIELD_IDS, file, "", fieldIds));
    }
  }

  List<Hazard> found() {
    return hazards;
  }

  /** How the file stores a primitive field, at any depth. Null if it lacks the field. */
  @Nullable StoredColumn storageOf(Field field) {
    return stored.get(field);
  }

  private void struct(Type type, SchemaNode group, String prefix, List<String> path) {
    for (SchemaNode child : group.children()) {
      if (child.id().isPresent()) {
        // A column that the schema lacks counts too, since a target's column may have its id.
        fieldIds.put(below(path, child.name()), child.id());
      }
    }
    for (FieldMatcher.Match match : matcher.match(type.children(), group)) {
      Field field = match.field();
      String column = prefix + field.name();
      SchemaNode named = match.named();
      SchemaNode numbered = match.numbered();
      SchemaNode read = match.read();
      if (named != null) {
        if (bothHaveIds && (numbered == null || !numbered.name().equals(named.name()))) {
          report(Kind.FOREIGN_FIELD_IDS, column);
        } else if (!named.name().equals(field.physicalName())) {
          report(bothHaveIds ? Kind.FOUND_ONLY_BY_ID : Kind.NAME_CASE, column);
        }
      } else if (numbered != null) {
        report(read == null ? Kind.FOREIGN_FIELD_IDS : Kind.FOUND_ONLY_BY_ID, column);
      }
      if (read != null) {
        value(field, read, column, path, false);
      }
    }
  }

  private void value(
      Field field, SchemaNode node, String column, List<String> parent, boolean isElement) {
    List<String> path = below(parent, field.physicalName());
    fieldIds.put(path, node.id());
    Type type = field.type();
    if (type instanceof Type.Struct) {
      struct(type, node, column + ".", path);
    } else if (type instanceof Type.ListOf list) {
      Optional<FieldMatcher.Elements> elements = FieldMatcher.elements(list, node, isElement);
      if (elements.isEmpty() || elements.get().legacy()) {
        report(Kind.LEGACY_LIST, column);
      }
      elements.ifPresent(
          found -> inner(list.element(), found.node(), column, path, found.twoLevels()));
    } else if (type instanceof Type.MapOf map) {
      FieldMatcher.entries(node)
          .ifPresent(
              entry -> {
                inner(map.key(), entry.children().get(0), column, path, false);
                inner(map.value(), entry.children().get(1), column, path, false);
              });
    } else if (type == Type.Simple.VARIANT) {
      if (node.children().stream().anyMatch(part -> part.name().equals("typed_value"))) {
        report(Kind.SHREDDED_VARIANT, column);
      }
    } else if (node.isLeaf()) {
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

  private void primitive(Field field, SchemaNode leaf, String column) {
    StoredColumn values = StoredColumn.of(footer, leaf);
    stored.put(field, values);
    if (values.hasNewerEncoding()) {
      report(Kind.NEWER_ENCODING, column);
    }
    StoredForms.hazardsOf(values, field.type()).forEach(kind -> report(kind, column));
  }

  private void report(Kind kind, String column) {
    hazards.add(new Hazard(kind, file, column));
  }

  private static List<String> below(List<String> parent, String name) {
    List<String> path = new ArrayList<>(parent);
    path.add(name);
    return path;
  }
}
