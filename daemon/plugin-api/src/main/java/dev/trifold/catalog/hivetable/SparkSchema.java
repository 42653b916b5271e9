package dev.trifold.catalog.hivetable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The table properties in which Spark keeps the schema of a data source table. */
public final class SparkSchema {
  public static final String PREFIX = "spark.sql.sources.schema.";

  /** Spark's own default, which suits every Hive metastore. */
  private static final int PART_CHARACTERS = 4000;

  private SparkSchema() {}

  /** Spark expects the partition columns last. */
  static Map<String, String> properties(List<Field> columns, List<Field> partitionBy) {
    String json = struct(Stream.concat(columns.stream(), partitionBy.stream()).toList()).toString();
    Map<String, String> properties = new TreeMap<>();
    int parts = 0;
    for (int from = 0; from < json.length(); from += PART_CHARACTERS) {
      properties.put(
          PREFIX + "part." + parts++,
          json.substring(from, Math.min(json.length(), from + PART_CHARACTERS)));
    }
    properties.put(PREFIX + "numParts", Integer.toString(parts));
    for (int i = 0; i < partitionBy.size(); i++) {
      properties.put(PREFIX + "partCol." + i, partitionBy.get(i).name());
    }
    if (!partitionBy.isEmpty()) {
      properties.put(PREFIX + "numPartCols", Integer.toString(partitionBy.size()));
    }
    return properties;
  }

  private static JsonNode struct(List<Field> fields) {
    ObjectNode struct = node("struct");
    ArrayNode members = struct.putArray("fields");
    for (Field field : fields) {
      ObjectNode member = members.addObject().put("name", field.name());
      member.set("type", json(field.type()));
      member.put("nullable", field.nullable()).putObject("metadata");
    }
    return struct;
  }

  private static JsonNode json(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct(struct.fields());
    }
    if (type instanceof Type.ListOf list) {
      return node("array")
          .put("containsNull", list.element().nullable())
          .set("elementType", json(list.element().type()));
    }
    if (type instanceof Type.MapOf map) {
      ObjectNode node = node("map").put("valueContainsNull", map.value().nullable());
      node.set("keyType", json(map.key().type()));
      return node.set("valueType", json(map.value().type()));
    }
    boolean isInteger =
        type == Type.Simple.BYTE || type == Type.Simple.SHORT || type == Type.Simple.INT;
    return JsonNodeFactory.instance.textNode(isInteger ? "integer" : type.sql());
  }

  private static ObjectNode node(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }
}
