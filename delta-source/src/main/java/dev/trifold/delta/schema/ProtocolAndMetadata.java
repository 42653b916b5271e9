package dev.trifold.delta.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.LogJson;
import dev.trifold.delta.action.TableActions;
import dev.trifold.delta.value.StatsParser;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.model.StringBounds;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A table's definition: its protocol and metadata, checked and parsed.
 *
 * @param text what it was parsed from: see {@link #textOf}
 * @param mappedById whether readers find a column in a data file by its field id, not by its name
 */
public record ProtocolAndMetadata(
    String text,
    String tableId,
    Type.Struct schema,
    List<Field> partitionBy,
    List<String> hiddenColumns,
    Optional<String> description,
    Duration fileRetention,
    Set<String> ownFormats,
    boolean hasInCommitTimestamps,
    boolean catalogManaged,
    boolean isOwnTarget,
    boolean mappedById,
    StatsParser statsParser,
    List<String> warnings) {
  private static final String MAPPING_MODE = "delta.columnMapping.mode";
  private static final String RETENTION = "delta.deletedFileRetentionDuration";
  private static final String IN_COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";
  private static final String STRING_PREFIX = "delta.dataSkippingStringPrefixLength";
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

  /**
   * The two actions as JSON. Users' own table properties are left out, since targets store this
   * text.
   */
  public static String textOf(JsonNode protocol, JsonNode metadata) {
    ObjectNode root = LogJson.MAPPER.createObjectNode();
    root.set("protocol", protocol);
    ObjectNode kept = root.putObject("metaData");
    for (String name : List.of("id", "description", "schemaString", "partitionColumns")) {
      if (metadata.hasNonNull(name)) {
        kept.set(name, metadata.get(name));
      }
    }
    kept.putObject("format")
        .put("provider", metadata.path("format").path("provider").asText("parquet"));
    ObjectNode configuration = kept.putObject("configuration");
    for (var property : metadata.path("configuration").properties()) {
      if (property.getKey().startsWith("delta.")
          && !property.getKey().startsWith("delta.constraints.")) {
        configuration.set(property.getKey(), property.getValue());
      }
    }
    return root.toString();
  }

  static ProtocolAndMetadata parse(String text) {
    JsonNode root = tree(text);
    JsonNode protocol = root.path("protocol");
    JsonNode metadata = root.path("metaData");
    JsonNode configuration = metadata.path("configuration");
    List<String> warnings = new ArrayList<>();
    var features = TableFeatures.of(protocol, warnings::add);
    String provider = metadata.path("format").path("provider").asText();
    if (!provider.equalsIgnoreCase("parquet")) {
      throw TrifoldException.unsupported(
          ErrorCode.UNSUPPORTED_FILE_FORMAT,
          "The table's files are " + provider + ", not Parquet.",
          "Write its rows into a Delta table of Parquet files.");
    }
    Type.Struct schema =
        new SchemaParser(
                features.hasColumnMapping() && isMapped(configuration), features, warnings::add)
            .parse(metadata.path("schemaString").asText(""));

    return new ProtocolAndMetadata(
        text,
        metadata.path("id").asText(),
        schema,
        partitionFields(schema, metadata.path("partitionColumns")),
        hiddenColumns(configuration),
        Optional.ofNullable(metadata.path("description").textValue())
            .filter(comment -> !comment.isEmpty()),
        Intervals.parse(configuration.path(RETENTION).asText("")).orElse(DEFAULT_RETENTION),
        ownFormats(configuration),
        features.has("inCommitTimestamp")
            && configuration.path(IN_COMMIT_TIMESTAMPS).asText().equalsIgnoreCase("true"),
        features.isCatalogManaged(),
        features.has(OwnLog.FEATURE),
        configuration.path(MAPPING_MODE).asText().equalsIgnoreCase("id"),
        new StatsParser(
            schema, configuration.path(STRING_PREFIX).asInt(StringBounds.DEFAULT_PREFIX)),
        List.copyOf(warnings));
  }

  /** The text of the definition once a commit's protocol or metadata applies. */
  public String textAfter(TableActions commit) {
    JsonNode root = tree(text);
    return textOf(
        commit.protocol != null ? commit.protocol : root.path("protocol"),
        commit.metadata != null ? commit.metadata : root.path("metaData"));
  }

  public Optional<Instant> recordedTime(TableActions commit) {
    return Optional.ofNullable(commit.inCommitTime).filter(time -> hasInCommitTimestamps);
  }

  public TableState stateAt(Position position) {
    return new TableState(
        position,
        schema,
        partitionBy,
        hiddenColumns,
        description,
        fileRetention,
        ownFormats,
        mappedById);
  }

  private static boolean isMapped(JsonNode configuration) {
    String mode = configuration.path(MAPPING_MODE).asText("none").toLowerCase(Locale.ROOT);
    if (!List.of("none", "name", "id").contains(mode)) {
      throw TrifoldException.unsupported(
          ErrorCode.UNKNOWN_FEATURE,
          "The column mapping mode '" + mode + "' is unknown.",
          "Upgrade Trifold.");
    }
    return !mode.equals("none");
  }

  private static Set<String> ownFormats(JsonNode configuration) {
    String formats = configuration.path("delta.universalFormat.enabledFormats").asText("");
    return Set.copyOf(List.of(formats.toLowerCase(Locale.ROOT).strip().split("\\s*,\\s*")));
  }

  /** Files keep these after the feature is switched off, so that a property's value is no guide. */
  private static List<String> hiddenColumns(JsonNode configuration) {
    List<String> names = new ArrayList<>();
    if (configuration.has("delta.enableChangeDataFeed")) {
      names.add("_change_type");
    }
    for (String kind : List.of("RowId", "RowCommitVersion")) {
      JsonNode name = configuration.path("delta.rowTracking.materialized" + kind + "ColumnName");
      if (name.isTextual()) {
        names.add(name.asText());
      }
    }
    return List.copyOf(names);
  }

  private static List<Field> partitionFields(Type.Struct schema, JsonNode names) {
    List<Field> fields = new ArrayList<>();
    for (JsonNode name : names) {
      Field field =
          schema.fields().stream()
              .filter(candidate -> candidate.name().equalsIgnoreCase(name.asText()))
              .findFirst()
              .orElseThrow(
                  () ->
                      LogErrors.inLog(
                          "the partition column " + name.asText() + " is not in the schema"));
      if (!field.type().children().isEmpty() || field.type() == Type.Simple.VARIANT) {
        throw TrifoldException.unsupported(
            ErrorCode.UNSUPPORTED_PARTITION_TYPE,
            "The partition column " + field.name() + " is a " + field.type().sql() + ".",
            "Write the table again, partitioned by a primitive column.");
      }
      fields.add(field);
    }
    return List.copyOf(fields);
  }

  private static JsonNode tree(String text) {
    try {
      return LogJson.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw TrifoldException.failed(
          ErrorCode.POSITION_DAMAGED,
          "The target's sync position cannot be parsed.",
          "Run trifold reset, then sync again.");
    }
  }
}
