package dev.trifold.iceberg.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.iceberg.metadata.MetadataJson;
import dev.trifold.model.Column;
import dev.trifold.model.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The schema, partition spec and name mapping of the next commit. Each is the stored one if that
 * still fits, and is otherwise built by Iceberg's library.
 *
 * @param fields the metadata fields that hold them, with the earlier schemas and specs
 * @param storedMapping the name mapping of the base, or empty
 * @param leafIds the id of each of {@link Column#leavesOf}
 * @param partitionIds the id of each partition column
 * @param keepsPartitioning whether entries of the previous snapshot fit this one's manifests
 * @param clash why the earlier snapshots cannot stay, if so. The other parts are then blank.
 */
public record SchemaAndSpec(
    ObjectNode fields,
    ObjectNode schema,
    ObjectNode spec,
    String storedMapping,
    FieldIds ids,
    List<Integer> leafIds,
    List<Integer> partitionIds,
    boolean keepsPartitioning,
    Optional<String> clash) {
  private static final int FIRST_PARTITION_FIELD_ID = 1000;

  /** For a table with no history. Never has a clash. */
  public static SchemaAndSpec fresh(TableState state) {
    var ids = new FieldIds("");
    Optional<String> renumbered = ids.admit(state.schema());
    if (renumbered.isPresent()) {
      throw TrifoldException.failed(
          ErrorCode.LOG_DAMAGED,
          "The Delta schema is damaged: " + renumbered.get() + ".",
          "Restore the log from a backup.");
    }
    ids.admitHidden(state.hiddenColumns().stream().map(List::of).toList());
    Optional<String> ambiguous = ids.ambiguousName();
    if (ambiguous.isPresent()) {
      throw IcebergReaderLimits.ambiguousName(
          ambiguous.get(),
          "Write the rows into a new table, since a rename leaves the names in the files.");
    }
    try {
      return build(IcebergJson.object(), IcebergJson.array(), "", ids, state);
    } catch (LibraryModels.Rejected e) {
      throw unrepresentable(e);
    }
  }

  public static SchemaAndSpec after(MetadataJson earlier, TableState state) {
    String storedMapping = earlier.property(MetadataJson.NAME_MAPPING);
    var ids = new FieldIds(storedMapping);

    Optional<String> renumbered = ids.admit(state.schema());
    if (renumbered.isPresent()) {
      return clashing(renumbered.get());
    }
    ids.admitHidden(state.hiddenColumns().stream().map(List::of).toList());
    Optional<String> ambiguous = ids.ambiguousName();
    if (ambiguous.isPresent()) {
      return clashing("a dropped column and a new one are both named " + ambiguous.get());
    }
    ArrayNode schemas = IcebergJson.array();
    for (JsonNode old : earlier.fields().path("schemas")) {
      schemas.add(earlier.needsMigration() ? StoredSchemas.withoutRequired(old) : old);
    }
    try {
      return build(earlier.fields(), schemas, storedMapping, ids, state);
    } catch (LibraryModels.Rejected e) {
      return clashing(requireNonNull(e.getMessage()));
    }
  }

  /**
   * Complete once the commit's files have been seen, since they may hold columns that the schema
   * lacks.
   */
  public String nameMapping() {
    try {
      return ids.hasChanged() ? LibraryModels.nameMapping(ids) : storedMapping;
    } catch (LibraryModels.Rejected e) {
      throw unrepresentable(e);
    }
  }

  private static TrifoldException unrepresentable(LibraryModels.Rejected e) {
    return TrifoldException.unsupported(
        ErrorCode.UNSUPPORTED_TYPE,
        "Iceberg cannot represent this version, because " + e.getMessage() + ".",
        Advice.of("Write the table again with other columns, or ", Fix.syncTo("hudi"), "."));
  }

  private static SchemaAndSpec build(
      JsonNode earlier, ArrayNode schemas, String nameMapping, FieldIds ids, TableState state)
      throws LibraryModels.Rejected {
    var stored = new StoredSchemas(schemas, ids);
    Optional<String> retyped = stored.clash(state.schema());
    if (retyped.isPresent()) {
      return clashing(retyped.get());
    }
    ObjectNode schema = stored.find(state.schema()).orElse(null);
    if (schema == null) {
      schema = LibraryModels.schema(nextId(schemas, "schema-id"), state.schema(), ids);
      schemas.add(schema);
    }
    JsonNode columns = schema.path("fields");
    ObjectNode fields = IcebergJson.object().put("last-column-id", ids.highest());
    fields.set("schemas", schemas);
    fields.set("current-schema-id", schema.get("schema-id"));

    ArrayNode specs = fields.putArray("partition-specs");
    earlier.path("partition-specs").forEach(spec -> specs.add(spec.<JsonNode>deepCopy()));
    Optional<String> orphaned = followRenames(specs, columns);
    if (orphaned.isPresent()) {
      return clashing(orphaned.get());
    }
    fields.put(
        "last-partition-id", earlier.path("last-partition-id").asInt(FIRST_PARTITION_FIELD_ID - 1));
    List<Integer> partitionIds =
        state.partitionBy().stream().map(column -> ids.of(List.of(column.physicalName()))).toList();
    List<Integer> specFieldIds = specFieldIds(fields, partitionIds);
    ObjectNode spec = findSpec(specs, partitionIds, specFieldIds).orElse(null);
    if (spec == null) {
      spec = LibraryModels.spec(nextId(specs, "spec-id"), state, ids, specFieldIds);
      specs.add(spec);
    }
    fields.set("default-spec-id", spec.get("spec-id"));

    int earlierSchemaId = earlier.path("current-schema-id").asInt(-1);
    boolean sameSpec = spec.get("spec-id").asInt() == earlier.path("default-spec-id").asInt(-1);
    // A table's first spec was bound when it was built.
    if (earlierSchemaId >= 0 && (!sameSpec || schema.get("schema-id").asInt() != earlierSchemaId)) {
      LibraryModels.bind(specs, schema);
    }
    JsonNode earlierColumns =
        find(earlier.path("schemas"), "schema-id", earlierSchemaId).path("fields");
    boolean keepsPartitioning =
        sameSpec
            && partitionIds.stream()
                .allMatch(
                    id ->
                        find(earlierColumns, "id", id)
                            .path("type")
                            .equals(find(columns, "id", id).path("type")));
    List<Integer> leafIds =
        Column.leavesOf(state.schema()).stream().map(leaf -> ids.of(leaf.physicalPath())).toList();
    return new SchemaAndSpec(
        fields,
        schema,
        spec,
        nameMapping,
        ids,
        leafIds,
        partitionIds,
        keepsPartitioning,
        Optional.empty());
  }

  private static SchemaAndSpec clashing(String reason) {
    ObjectNode blank = IcebergJson.object();
    return new SchemaAndSpec(
        blank,
        blank,
        blank,
        "",
        new FieldIds(""),
        List.of(),
        List.of(),
        false,
        Optional.of(reason));
  }

  /**
   * Readers bind every spec to the current schema, and throw if its column is gone or its name is
   * another's.
   */
  private static Optional<String> followRenames(ArrayNode specs, JsonNode columns) {
    for (JsonNode spec : specs) {
      for (JsonNode field : spec.path("fields")) {
        JsonNode column = find(columns, "id", field.path("source-id").asInt());
        if (column.isMissingNode()) {
          return Optional.of(
              "the former partition column " + field.path("name").asText() + " is gone");
        }
        ((ObjectNode) field).set("name", column.get("name"));
      }
    }
    return Optional.empty();
  }

  /** A column keeps the partition field id that an earlier spec gave it, or takes the next one. */
  private static List<Integer> specFieldIds(ObjectNode fields, List<Integer> sourceIds) {
    List<Integer> fieldIds = new ArrayList<>();
    for (int sourceId : sourceIds) {
      int fieldId = 0;
      for (JsonNode spec : fields.path("partition-specs")) {
        fieldId = find(spec.path("fields"), "source-id", sourceId).path("field-id").asInt(fieldId);
      }
      if (fieldId == 0) {
        fieldId = fields.get("last-partition-id").asInt() + 1;
        fields.put("last-partition-id", fieldId);
      }
      fieldIds.add(fieldId);
    }
    return fieldIds;
  }

  private static Optional<ObjectNode> findSpec(
      ArrayNode specs, List<Integer> sourceIds, List<Integer> fieldIds) {
    for (JsonNode spec : specs) {
      boolean same = spec.path("fields").size() == sourceIds.size();
      for (int i = 0; same && i < sourceIds.size(); i++) {
        JsonNode field = spec.path("fields").get(i);
        same =
            field.path("source-id").asInt() == sourceIds.get(i)
                && field.path("field-id").asInt() == fieldIds.get(i)
                && field.path("transform").asText().equals("identity");
      }
      if (same) {
        return Optional.of((ObjectNode) spec);
      }
    }
    return Optional.empty();
  }

  private static int nextId(ArrayNode known, String idKey) {
    int nextId = 0;
    for (JsonNode item : known) {
      nextId = Math.max(nextId, item.path(idKey).asInt() + 1);
    }
    return nextId;
  }

  private static JsonNode find(JsonNode items, String key, int value) {
    for (JsonNode item : items) {
      if (item.path(key).asInt() == value) {
        return item;
      }
    }
    return IcebergJson.MAPPER.missingNode();
  }
}
