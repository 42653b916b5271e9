package dev.trifold.hudi.source;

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
 * @param recent when each of the last commits began, in the order in which they completed
 * @param schemaOf when the commit began whose schema this is; empty for the one of the table's
 *     creation
 * @param partitionFields as the table has them, each with its key generator's kind if that is not
 *     plain
 */
record HudiBookmark(
    int format,
    List<String> recent,
    boolean readOptimized,
    String schemaOf,
    String schema,
    List<String> partitionFields) {
  static final int FORMAT = 1;

  private static final JsonMapper JSON = new JsonMapper();

  /** Empty for that of another kind of table. */
  static Optional<HudiBookmark> parse(String text) {
    try {
      JsonNode fields =
          text.startsWith("{") ? JSON.readTree(text).path("hudi") : JSON.missingNode();
      if (fields.path("format").asInt() > FORMAT) {
        throw TrifoldException.newerPosition();
      }
      return fields.isObject()
          ? Optional.of(JSON.treeToValue(fields, HudiBookmark.class))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  String text() {
    return JSON.valueToTree(Map.of("hudi", this)).toString();
  }
}
