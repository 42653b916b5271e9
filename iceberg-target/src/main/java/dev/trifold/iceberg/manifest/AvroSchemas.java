package dev.trifold.iceberg.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.iceberg.schema.TypeNames;
import dev.trifold.model.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The Avro schemas of manifests and manifest lists, with the field ids of Iceberg's spec. */
final class AvroSchemas {
  private AvroSchemas() {}

  /** {@link Manifest} encodes the fields in this order. */
  static String manifestEntry(JsonNode specFields, List<Type> partitionTypes, boolean v3) {
    List<String> partition = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int i = 0; i < partitionTypes.size(); i++) {
      int id = specFields.get(i).path("field-id").asInt();
      String name = avroName(specFields.get(i).path("name").asText());
      partition.add(
          optional(
              id, names.add(name) ? name : name + "_" + id, typeOf(partitionTypes.get(i), id)));
    }
    List<String> file =
        new ArrayList<>(
            List.of(
                required(134, "content", "\"int\""),
                required(100, "file_path", "\"string\""),
                required(101, "file_format", "\"string\""),
                required(102, "partition", record("r102", partition)),
                required(103, "record_count", "\"long\""),
                required(104, "file_size_in_bytes", "\"long\""),
                optional(109, "value_counts", map(119, "long")),
                optional(110, "null_value_counts", map(121, "long")),
                optional(137, "nan_value_counts", map(138, "long")),
                optional(125, "lower_bounds", map(126, "bytes")),
                optional(128, "upper_bounds", map(129, "bytes")),
                optional(108, "column_sizes", map(117, "long")),
                optional(
                    132,
                    "split_offsets",
                    "{\"type\":\"array\",\"items\":\"long\",\"element-id\":133}"),
                optional(143, "referenced_data_file", "\"string\"")));
    if (v3) {
      file.addAll(
          List.of(
              optional(142, "first_row_id", "\"long\""),
              optional(144, "content_offset", "\"long\""),
              optional(145, "content_size_in_bytes", "\"long\"")));
    }
    return record(
        "manifest_entry",
        List.of(
            required(0, "status", "\"int\""),
            optional(1, "snapshot_id", "\"long\""),
            optional(3, "sequence_number", "\"long\""),
            optional(4, "file_sequence_number", "\"long\""),
            required(2, "data_file", record("r2", file))));
  }

  /** {@link ManifestList} encodes the fields in this order. */
  static String manifestFile(boolean v3) {
    String summary =
        record(
            "r508",
            List.of(
                required(509, "contains_null", "\"boolean\""),
                optional(518, "contains_nan", "\"boolean\""),
                optional(510, "lower_bound", "\"bytes\""),
                optional(511, "upper_bound", "\"bytes\"")));
    List<String> fields =
        new ArrayList<>(
            List.of(
                required(500, "manifest_path", "\"string\""),
                required(501, "manifest_length", "\"long\""),
                required(502, "partition_spec_id", "\"int\""),
                required(517, "content", "\"int\""),
                required(515, "sequence_number", "\"long\""),
                required(516, "min_sequence_number", "\"long\""),
                required(503, "added_snapshot_id", "\"long\""),
                required(504, "added_files_count", "\"int\""),
                required(505, "existing_files_count", "\"int\""),
                required(506, "deleted_files_count", "\"int\""),
                required(512, "added_rows_count", "\"long\""),
                required(513, "existing_rows_count", "\"long\""),
                required(514, "deleted_rows_count", "\"long\""),
                optional(
                    507,
                    "partitions",
                    "{\"type\":\"array\",\"items\":" + summary + ",\"element-id\":508}")));
    if (v3) {
      fields.add(optional(520, "first_row_id", "\"long\""));
    }
    return record("manifest_file", fields);
  }

  private static String typeOf(Type type, int id) {
    if (type instanceof Type.Decimal decimal) {
      return "{\"type\":\"fixed\",\"name\":\"decimal_"
          + id
          + "\",\"size\":"
          + ValueEncoding.fixedSize(decimal)
          + ",\"logicalType\":\"decimal\",\"precision\":"
          + decimal.precision()
          + ",\"scale\":"
          + decimal.scale()
          + "}";
    }
    return switch ((Type.Simple) type) {
      case DATE -> "{\"type\":\"int\",\"logicalType\":\"date\"}";
      case TIMESTAMP, TIMESTAMP_NTZ ->
          "{\"type\":\"long\",\"logicalType\":\"timestamp-micros\",\"adjust-to-utc\":"
              + (type == Type.Simple.TIMESTAMP)
              + "}";
      case BINARY -> "\"bytes\"";
      default -> "\"" + TypeNames.nameOf(type) + "\"";
    };
  }

  /** Escapes as Iceberg's writers do, for the readers that match partition fields by name. */
  private static String avroName(String name) {
    var escaped =
        new StringBuilder(
            name.isEmpty() || (name.charAt(0) >= '0' && name.charAt(0) <= '9') ? "_" : "");
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      escaped.append(
          c == '_' || (c < 128 && Character.isLetterOrDigit(c))
              ? String.valueOf(c)
              : "_x" + Integer.toHexString(c).toUpperCase(Locale.ROOT));
    }
    return escaped.toString();
  }

  private static String map(int keyId, String valueType) {
    return "{\"type\":\"array\",\"logicalType\":\"map\",\"items\":"
        + record(
            "k" + keyId + "_v" + (keyId + 1),
            List.of(
                required(keyId, "key", "\"int\""),
                required(keyId + 1, "value", "\"" + valueType + "\"")))
        + "}";
  }

  private static String record(String name, List<String> fields) {
    return "{\"type\":\"record\",\"name\":\""
        + name
        + "\",\"fields\":["
        + String.join(",", fields)
        + "]}";
  }

  private static String required(int id, String name, String type) {
    return "{\"name\":\"" + name + "\",\"type\":" + type + ",\"field-id\":" + id + "}";
  }

  private static String optional(int id, String name, String type) {
    return "{\"name\":\""
        + name
        + "\",\"type\":[\"null\","
        + type
        + "],\"default\":null,\"field-id\":"
        + id
        + "}";
  }
}
