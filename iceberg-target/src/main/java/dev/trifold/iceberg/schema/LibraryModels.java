package dev.trifold.iceberg.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;

/**
 * Has Iceberg's library build schemas, partition specs and name mappings, so that none is stored
 * that its readers would reject. A commit that changes none of them does not load this class.
 */
final class LibraryModels {
  /** Iceberg's library does not take what it was given. The message says what, and why. */
  static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;

    private Rejected(String what, RuntimeException cause) {
      super("Iceberg's library rejects the " + what + " (" + cause.getMessage() + ")", cause);
    }
  }

  private LibraryModels() {}

  /**
   * No field is required. Readers take {@code IS NULL} on a required field as false, and throw on a
   * file that lacks it, while Delta's writers put both into NOT NULL columns.
   */
  static ObjectNode schema(int id, Type.Struct schema, FieldIds ids) throws Rejected {
    return checked("schema", () -> ModelJson.of(new Schema(id, fields(schema, List.of(), ids))));
  }

  /** A spec of identity transforms, whose fields get the given ids. */
  static ObjectNode spec(int id, TableState state, FieldIds ids, List<Integer> fieldIds)
      throws Rejected {
    ObjectNode spec =
        checked(
            "partition spec",
            () -> {
              var schema = new Schema(fields(state.schema(), List.of(), ids));
              PartitionSpec.Builder builder = PartitionSpec.builderFor(schema).withSpecId(id);
              state.partitionBy().forEach(column -> builder.identity(column.name()));
              return ModelJson.of(builder.build());
            });
    // The public builder numbers from the start, but an id must mean one column in every spec.
    for (int i = 0; i < fieldIds.size(); i++) {
      ((ObjectNode) spec.path("fields").get(i)).put("field-id", fieldIds.get(i));
    }
    return spec;
  }

  /** Binds every spec to the schema, as readers do when they open the table. */
  static void bind(JsonNode specs, JsonNode schema) throws Rejected {
    checked(
        "partition spec",
        () -> {
          Schema parsed = SchemaParser.fromJson(schema);
          specs.forEach(spec -> PartitionSpecParser.fromJson(parsed, spec));
          return parsed;
        });
  }

  static String nameMapping(FieldIds ids) throws Rejected {
    Map<List<String>, List<List<String>>> children =
        ids.paths().stream()
            .collect(Collectors.groupingBy(path -> path.subList(0, path.size() - 1)));
    String indented =
        checked(
            "name mapping",
            () -> NameMappingParser.toJson(NameMapping.of(mapped(List.of(), children, ids))));
    return IcebergJson.parse(indented).toString();
  }

  private static MappedFields mapped(
      List<String> parent, Map<List<String>, List<List<String>>> children, FieldIds ids) {
    List<MappedField> fields = new ArrayList<>();
    for (List<String> path : children.getOrDefault(parent, List.of())) {
      fields.add(
          MappedField.of(
              ids.of(path),
              path.get(path.size() - 1),
              children.containsKey(path) ? mapped(path, children, ids) : null));
    }
    return MappedFields.of(fields);
  }

  private static List<Types.NestedField> fields(Type nested, List<String> parent, FieldIds ids) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (Field field : nested.children()) {
      List<String> path = FieldIds.below(parent, field);
      fields.add(
          Types.NestedField.optional(
              ids.of(path),
              field.name(),
              type(field.type(), path, ids),
              field.comment().orElse(null)));
    }
    return fields;
  }

  private static org.apache.iceberg.types.Type type(Type type, List<String> path, FieldIds ids) {
    List<Types.NestedField> inner = fields(type, path, ids);
    if (type instanceof Type.Struct) {
      return Types.StructType.of(inner);
    }
    if (type instanceof Type.ListOf) {
      return Types.ListType.ofOptional(inner.get(0).fieldId(), inner.get(0).type());
    }
    if (type instanceof Type.MapOf) {
      return Types.MapType.ofOptional(
          inner.get(0).fieldId(), inner.get(1).fieldId(), inner.get(0).type(), inner.get(1).type());
    }
    return Types.fromTypeName(TypeNames.nameOf(type));
  }

  private static <T> T checked(String what, Supplier<T> build) throws Rejected {
    try {
      return build.get();
    } catch (ValidationException | IllegalArgumentException e) {
      throw new Rejected(what, e);
    }
  }
}
