package dev.trifold.iceberg.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.iceberg.folder.IcebergJson;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The JSON of the schemas and specs that {@link LibraryModels} builds, which have no defaults and
 * no identifier fields. Loading Iceberg's own writers makes Java open every jar on the class path.
 */
final class ModelJson {
  private ModelJson() {}

  static ObjectNode of(Schema schema) {
    ObjectNode json = ofKind("struct").put("schema-id", schema.schemaId());
    return json.set("fields", ofFields(schema.columns()));
  }

  static ObjectNode of(PartitionSpec spec) {
    ObjectNode json = IcebergJson.object().put("spec-id", spec.specId());
    ArrayNode fields = json.putArray("fields");
    for (PartitionField field : spec.fields()) {
      fields
          .addObject()
          .put("name", field.name())
          .put("transform", field.transform().toString())
          .put("source-id", field.sourceId())
          .put("field-id", field.fieldId());
    }
    return json;
  }

  private static ArrayNode ofFields(List<Types.NestedField> fields) {
    ArrayNode all = IcebergJson.array();
    for (Types.NestedField field : fields) {
      ObjectNode json =
          all.addObject()
              .put("id", field.fieldId())
              .put("name", field.name())
              .put("required", field.isRequired())
              .set("type", ofType(field.type()));
      if (field.doc() != null) {
        json.put("doc", field.doc());
      }
    }
    return all;
  }

  private static JsonNode ofType(Type type) {
    if (type instanceof Types.StructType struct) {
      return ofKind("struct").set("fields", ofFields(struct.fields()));
    }
    if (type instanceof Types.ListType list) {
      return withMembers(ofKind("list"), list).put("element-required", list.isElementRequired());
    }
    if (type instanceof Types.MapType map) {
      return withMembers(ofKind("map"), map).put("value-required", map.isValueRequired());
    }
    return TextNode.valueOf(type.toString());
  }

  /** The library names a collection's members as its JSON does: element, key and value. */
  private static ObjectNode withMembers(ObjectNode json, Type.NestedType collection) {
    for (Types.NestedField member : collection.fields()) {
      json.put(member.name() + "-id", member.fieldId()).set(member.name(), ofType(member.type()));
    }
    return json;
  }

  private static ObjectNode ofKind(String kind) {
    return IcebergJson.object().put("type", kind);
  }
}
