package dev.trifold.hudi.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.model.Position;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** A position as steps and commits hold it. All values are strings, as Hudi's commits demand. */
public final class StoredPosition {
  private static final String FORMAT = "trifold.format";

  private StoredPosition() {}

  public static Map<String, String> fieldsOf(Position position) {
    Instant time = position.time();
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put(FORMAT, Integer.toString(HudiErrors.FORMAT));
    fields.put("trifold.tableId", position.tableId());
    fields.put("trifold.version", Long.toString(position.version()));
    fields.put("trifold.seconds", Long.toString(time.getEpochSecond()));
    fields.put("trifold.nanos", Integer.toString(time.getNano()));
    fields.put("trifold.bookmark", position.bookmark());
    fields.put("trifold.footersRead", Boolean.toString(position.footersRead()));
    fields.put("trifold.leftOut", position.leftOut());
    fields.put("trifold.nullPartition", Boolean.toString(position.nullPartition()));
    return fields;
  }

  /** Like {@link #of}, throws {@link IllegalArgumentException} for a field that is missing. */
  public static long formatOf(JsonNode fields) {
    return number(fields, FORMAT);
  }

  public static Position of(JsonNode fields) {
    boolean checked = formatOf(fields) > 3;
    return new Position(
        fields.required("trifold.tableId").asText(),
        number(fields, "trifold.version"),
        Instant.ofEpochSecond(number(fields, "trifold.seconds"), number(fields, "trifold.nanos")),
        fields.required("trifold.bookmark").asText(),
        checked && fields.required("trifold.footersRead").asBoolean(),
        checked ? fields.required("trifold.leftOut").asText() : "",
        checked && fields.required("trifold.nullPartition").asBoolean());
  }

  private static long number(JsonNode fields, String name) {
    return Long.parseLong(fields.required(name).asText());
  }
}
