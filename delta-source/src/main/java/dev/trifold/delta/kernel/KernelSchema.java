package dev.trifold.delta.kernel;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.delta.action.LogJson;
import dev.trifold.model.Column;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** Compares the schema that Delta Kernel parsed with ours. */
final class KernelSchema {
  private KernelSchema() {}

  static List<String> differences(StructType schema, List<String> partitionBy, TableState ours) {
    List<String> differences = new ArrayList<>();
    boolean mapped = ours.schema().fields().get(0).id().isPresent();
    List<String> theirColumns = new ArrayList<>();
    describe(schema, "", mapped, theirColumns);
    List<String> ourColumns =
        Column.allOf(ours.schema()).stream().map(KernelSchema::describe).toList();
    for (int i = 0;
        differences.isEmpty() && i < Math.max(theirColumns.size(), ourColumns.size());
        i++) {
      String theirs = i < theirColumns.size() ? theirColumns.get(i) : "no more";
      String own = i < ourColumns.size() ? ourColumns.get(i) : "no more";
      if (!theirs.equals(own)) {
        differences.add(
            "Delta Kernel finds the column " + theirs + ", and Trifold's log reader " + own + ".");
      }
    }
    List<String> ourPartitionBy = ours.partitionBy().stream().map(Field::name).toList();
    if (!partitionBy.toString().equalsIgnoreCase(ourPartitionBy.toString())) {
      differences.add(
          "Delta Kernel finds the partition columns "
              + partitionBy
              + ", and Trifold's log reader "
              + ourPartitionBy
              + ".");
    }
    return differences;
  }

  /**
   * Kernel throws on void and on intervals, and would then audit nothing. This takes them as our
   * parser should, but shares no code with it. Text that is not JSON is left for Kernel to judge.
   */
  static String inKnownTypes(String schemaString) {
    try {
      return inKnownTypes(LogJson.MAPPER.readTree(schemaString)).toString();
    } catch (JsonProcessingException e) {
      return schemaString;
    }
  }

  /** Takes a type, or a struct's field. */
  private static JsonNode inKnownTypes(JsonNode node) {
    if (node.asText().startsWith("interval ")) {
      return TextNode.valueOf(node.asText().matches(".*(year|month)") ? "integer" : "long");
    }
    if (node instanceof ObjectNode parent) {
      for (String key : List.of("type", "elementType", "keyType", "valueType")) {
        if (parent.has(key)) {
          parent.set(key, inKnownTypes(parent.get(key)));
        }
      }
      if (parent.get("fields") instanceof ArrayNode fields) {
        fields.forEach(KernelSchema::inKnownTypes);
        fields.removeIf(field -> field.path("type").asText().matches("void|null"));
        return fields.isEmpty() ? TextNode.valueOf("void") : parent;
      }
    }
    return node;
  }

  private static String describe(Column column) {
    Type type = column.type();
    return line(
        column.name(),
        column.field().physicalName(),
        type.children().isEmpty() ? type.sql() : "nested",
        column.field().nullable());
  }

  private static void describe(DataType type, String prefix, boolean mapped, List<String> into) {
    List<StructField> fields = List.of();
    if (type instanceof StructType struct) {
      fields = struct.fields();
    } else if (type instanceof ArrayType array) {
      fields = List.of(array.getElementField());
    } else if (type instanceof MapType map) {
      fields = List.of(map.getKeyField(), map.getValueField());
    }
    for (StructField field : fields) {
      String physical =
          mapped && type instanceof StructType
              ? field.getMetadata().getString("delta.columnMapping.physicalName")
              : field.getName();
      into.add(
          line(prefix + field.getName(), physical, sqlOf(field.getDataType()), field.isNullable()));
      describe(field.getDataType(), prefix + field.getName() + ".", mapped, into);
    }
  }

  private static String sqlOf(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new Type.Decimal(decimal.getPrecision(), decimal.getScale()).sql();
    }
    String name = type instanceof StringType ? "string" : type.toString();
    return type.isNested() ? "nested" : name.equals("integer") ? "int" : name;
  }

  private static String line(String name, String physicalName, String type, boolean nullable) {
    return name + " (" + type + (nullable ? "" : " not null") + ", stored as " + physicalName + ")";
  }
}
