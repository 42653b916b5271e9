package dev.trifold.delta.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.delta.schema.OwnLog;
import dev.trifold.model.Column;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The actions of a commit that are about the whole table, as JSON. */
final class DeltaActions {
  static final String VECTORS = "deletionVectors";

  /** Spark skips files by this many columns unless it is told otherwise. */
  private static final int USUAL_INDEXED_COLUMNS = 32;

  private static final int MAX_INDEXED_COLUMNS = 100;

  private DeltaActions() {}

  /** It starts with {@link OwnLog#COMMIT_START}. */
  static String commitInfo(CommitHeader header, String operation, Instant now) {
    ObjectNode info =
        object()
            .put("engineInfo", "Trifold")
            .put("timestamp", now.toEpochMilli())
            .put("operation", operation);
    info.putObject("operationParameters")
        .put("sourceVersion", Long.toString(header.synced().version()));
    return line("commitInfo", info.set("trifold", CommitHeader.JSON.valueToTree(header)));
  }

  /** The least that a reader needs. */
  static List<String> features(Type.Struct schema, DeltaLayout layout, boolean hasVectors) {
    List<String> features = new ArrayList<>();
    if (layout.mapping() != DeltaLayout.Mapping.NONE) {
      features.add("columnMapping");
    }
    if (hasVectors) {
      features.add(VECTORS);
    }
    if (Column.allOf(schema).stream()
        .anyMatch(column -> column.type() == Type.Simple.TIMESTAMP_NTZ)) {
      features.add("timestampNtz");
    }
    return features;
  }

  /** A reader throws on a feature that it does not know, and quotes it. */
  static ObjectNode protocol(CommitHeader header, long version) {
    List<String> features = new ArrayList<>(header.contents().features());
    header
        .withdrawal()
        .map(code -> "withdrawnByTrifoldFor_" + code)
        .or(() -> Optional.of("beingRebuiltByTrifold").filter(any -> header.restartsAt(version)))
        .ifPresent(features::add);
    int reader = features.isEmpty() ? 1 : features.equals(List.of("columnMapping")) ? 2 : 3;
    ObjectNode protocol = object().put("minReaderVersion", reader).put("minWriterVersion", 7);
    if (reader == 3) {
      features.forEach(protocol.putArray("readerFeatures")::add);
    }
    features.add(OwnLog.FEATURE);
    features.forEach(protocol.putArray("writerFeatures")::add);
    return protocol;
  }

  static ObjectNode metadata(String id, TableState state, DeltaLayout layout, boolean hasVectors) {
    boolean mapped = layout.mapping() != DeltaLayout.Mapping.NONE;
    ObjectNode metadata = object().put("id", id);
    state.description().ifPresent(text -> metadata.put("description", text));
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.put("schemaString", kernelType(layout.apply(state.schema()), mapped).toJson());
    ArrayNode partitionColumns = metadata.putArray("partitionColumns");
    state.partitionBy().stream()
        .filter(any -> layout.partitioned())
        .forEach(field -> partitionColumns.add(field.name()));
    // Delta 3.0's VACUUM may ignore the writer feature.
    ObjectNode configuration =
        metadata
            .putObject("configuration")
            .put("delta.deletedFileRetentionDuration", "interval 36500 days");
    if (Column.allOf(state.schema()).size() > USUAL_INDEXED_COLUMNS) {
      configuration.put("delta.dataSkippingNumIndexedCols", Integer.toString(MAX_INDEXED_COLUMNS));
    }
    if (hasVectors) {
      // Without it, delta-rs filters a file's rows before it applies the vector, and so drops
      // others.
      configuration.put("delta.enableDeletionVectors", "true");
    }
    if (mapped) {
      int highest =
          Column.allOf(state.schema()).stream()
              .mapToInt(column -> column.field().id().orElse(0))
              .max()
              .orElse(0);
      configuration
          .put("delta.columnMapping.mode", layout.mapping().name().toLowerCase(Locale.ROOT))
          .put("delta.columnMapping.maxColumnId", Integer.toString(highest));
    }
    return metadata;
  }

  /** In place of a table's, where nothing of it may stay. */
  static ObjectNode blankMetadata(CommitHeader header) {
    var schema = new Type.Struct(List.of(Type.Field.of("erased", Type.Simple.BOOLEAN)));
    return metadata(
        header.contents().id(),
        new TableState(
            header.position(),
            schema,
            List.of(),
            List.of(),
            Optional.empty(),
            Duration.ZERO,
            Set.of(),
            false),
        DeltaLayout.plain(schema, false),
        false);
  }

  static byte[] checksum(CommitHeader header, long version, ObjectNode metadata) {
    ObjectNode checksum =
        object()
            .put("tableSizeBytes", header.contents().bytes())
            .put("numFiles", header.contents().files())
            .put("numMetadata", 1)
            .put("numProtocol", 1);
    checksum.set("metadata", metadata);
    checksum.set("protocol", protocol(header, version));
    return (checksum + "\n").getBytes(UTF_8);
  }

  static String line(String action, JsonNode fields) {
    return object().set(action, fields) + "\n";
  }

  private static ObjectNode object() {
    return CommitHeader.JSON.createObjectNode();
  }

  /** No field is required, since a file may lack one. */
  private static StructType kernelType(Type.Struct struct, boolean mapped) {
    List<StructField> fields = new ArrayList<>();
    for (Type.Field field : struct.fields()) {
      FieldMetadata.Builder metadata = FieldMetadata.builder();
      field.comment().ifPresent(text -> metadata.putString("comment", text));
      if (mapped) {
        metadata
            .putLong("delta.columnMapping.id", field.id().orElseThrow())
            .putString("delta.columnMapping.physicalName", field.physicalName());
      }
      fields.add(
          new StructField(field.name(), kernelType(field.type(), mapped), true, metadata.build()));
    }
    return new StructType(fields);
  }

  private static DataType kernelType(Type type, boolean mapped) {
    if (type instanceof Type.Struct struct) {
      return kernelType(struct, mapped);
    }
    if (type instanceof Type.ListOf list) {
      return new ArrayType(kernelType(list.element().type(), mapped), true);
    }
    if (type instanceof Type.MapOf map) {
      return new MapType(
          kernelType(map.key().type(), mapped), kernelType(map.value().type(), mapped), true);
    }
    if (type instanceof Type.Decimal decimal) {
      return new DecimalType(decimal.precision(), decimal.scale());
    }
    return BasePrimitiveType.createPrimitive(type == Type.Simple.INT ? "integer" : type.sql());
  }
}
