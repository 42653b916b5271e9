package dev.trifold.iceberg.source;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.trifold.error.TrifoldException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a target stores for us. Its JSON is a stored format.
 *
 * @param file the name of the version's metadata file
 * @param snapshot the id of main's snapshot, or -1
 * @param partitionBy the ids of the columns that partition every live file by their values
 */
record IcebergBookmark(
    int format,
    String file,
    long snapshot,
    String schema,
    String nameMapping,
    List<Integer> partitionBy,
    String comment,
    long retentionMillis) {
  static final int FORMAT = 1;

  private static final JsonMapper JSON = new JsonMapper();

  /** Empty for that of another kind of table. */
  static Optional<IcebergBookmark> parse(String text) {
    try {
      JsonNode fields =
          text.startsWith("{") ? JSON.readTree(text).path("iceberg") : JSON.missingNode();
      if (fields.path("format").asInt() > FORMAT) {
        throw TrifoldException.newerPosition();
      }
      return fields.isObject()
          ? Optional.of(JSON.treeToValue(fields, IcebergBookmark.class))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  String text() {
    return JSON.valueToTree(Map.of("iceberg", this)).toString();
  }
}
