package dev.trifold.delta.action;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.model.Update;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The actions of a log file that are about the table, not about one data file. */
public final class TableActions {
  private static final Set<String> PRUNED =
      Set.of("add", "remove", "commitInfo", "metaData", "metaData/configuration");
  private static final Set<String> KEPT =
      Set.of(
          "protocol",
          "sidecar",
          "add/dataChange",
          "remove/dataChange",
          "commitInfo/operation",
          "commitInfo/inCommitTimestamp",
          "metaData/id",
          "metaData/description",
          "metaData/format",
          "metaData/schemaString",
          "metaData/partitionColumns");

  public @Nullable JsonNode protocol;
  public @Nullable JsonNode metadata;
  public @Nullable Instant inCommitTime;
  public String operation = "";
  public boolean hasFileActions;
  public boolean changesRows;
  public final List<JsonNode> sidecars = new ArrayList<>();

  /**
   * Parses only what {@link #accept} looks at. A tree takes ten times its text, and a writer may
   * put megabytes into a commit's metrics or a file's tags.
   */
  public static JsonNode readLine(byte[] bytes, int start, int length) throws IOException {
    try (JsonParser parser = LogJson.FACTORY.createParser(bytes, start, length)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return parser.currentToken() == null ? MissingNode.getInstance() : NullNode.getInstance();
      }
      return pruned(parser, "");
    }
  }

  private static ObjectNode pruned(JsonParser parser, String path) throws IOException {
    ObjectNode kept = LogJson.MAPPER.createObjectNode();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      String field = path + name;
      if (token == JsonToken.START_OBJECT && PRUNED.contains(field)) {
        kept.set(name, pruned(parser, field + "/"));
      } else if (KEPT.contains(field) || field.startsWith("metaData/configuration/delta.")) {
        kept.set(name, LogJson.MAPPER.readTree(parser));
      } else {
        parser.skipChildren();
      }
    }
    return kept;
  }

  /** Takes one line or row of the log. */
  public void accept(JsonNode action) {
    if (action.hasNonNull("protocol")) {
      protocol = action.get("protocol");
    }
    if (action.hasNonNull("metaData")) {
      metadata = action.get("metaData");
    }
    if (action.hasNonNull("sidecar")) {
      sidecars.add(action.get("sidecar"));
    }
    if (action.hasNonNull("commitInfo")) {
      JsonNode info = action.get("commitInfo");
      operation = info.path("operation").asText("");
      inCommitTime =
          info.hasNonNull("inCommitTimestamp")
              ? Instant.ofEpochMilli(info.get("inCommitTimestamp").asLong())
              : null;
    }
    JsonNode file = action.hasNonNull("add") ? action.get("add") : action.path("remove");
    if (file.isObject()) {
      hasFileActions = true;
      changesRows |= file.path("dataChange").asBoolean(true);
    }
  }

  /** Takes from an older file what no newer one has set. */
  public void fillFrom(TableActions older) {
    protocol = protocol != null ? protocol : older.protocol;
    metadata = metadata != null ? metadata : older.metadata;
  }

  public Update.Effect effect() {
    if (operation.equals("RESTORE")) {
      return Update.Effect.RESTORES;
    }
    return changesRows || !hasFileActions ? Update.Effect.CHANGES : Update.Effect.REARRANGES;
  }

  public boolean isComplete() {
    return protocol != null && metadata != null;
  }

  public String lacking() {
    return metadata == null ? "metaData" : "protocol";
  }
}
