package dev.trifold.delta.action;

import dev.trifold.model.Detail;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fast path of {@link FileAction#parse}: it leaves statistics as the bytes that they are. */
public final class ActionScanner {
  private static final JsonKey ADD = new JsonKey("add");
  private static final JsonKey REMOVE = new JsonKey("remove");

  private ActionScanner() {}

  /** Null unless the line is one valid add or remove, in a usual spelling. */
  public static @Nullable FileAction scan(byte[] line, int start, int length, Detail detail) {
    var json = new JsonBytes(line, start, start + length, false);
    try {
      JsonBytes.require(json.enter());
      boolean isAdd = json.take(ADD);
      if (!isAdd && !json.take(REMOVE)) {
        return null;
      }
      var action = new FileAction(isAdd);
      for (boolean more = json.enter(); more; more = json.hasMore()) {
        readField(json, action, detail);
      }
      action.requireComplete();
      return !json.hasMore() && json.isAtEnd() ? action : null;
    } catch (JsonBytes.Unusual | IOException e) {
      return null;
    }
  }

  private static void readField(JsonBytes json, FileAction action, Detail detail)
      throws IOException {
    String name = json.key();
    if (json.peek() == 'n') {
      json.skipValue();
      return;
    }
    switch (name) {
      case "path" -> {
        json.string();
        action.path = json.text();
      }
      case "size" -> action.size = json.wholeNumber();

      case "partitionValues" -> {
        Map<String, @Nullable String> values = readMap(json);
        action.partitionValues = action.isAdd ? values : null;
      }
      case "deletionVector" -> action.vector = VectorDescriptor.of(readMap(json));
      case "stats" -> {
        json.quoted();
        if (action.isAdd && detail == Detail.STATISTICS) {
          action.stats =
              new StatsText.Quoted(
                  Arrays.copyOfRange(json.bytes(), json.start(), json.start() + json.length()));
        }
      }
      default -> json.skipValue();
    }
  }

  private static Map<String, @Nullable String> readMap(JsonBytes json) {
    Map<String, @Nullable String> entries = new HashMap<>(4);
    for (boolean more = json.enter(); more; more = json.hasMore()) {
      String key = json.key();
      boolean isNull = json.peek() == 'n';
      if (isNull || json.isAtNumber()) {
        json.skipValue();
      } else {
        json.string();
      }
      entries.put(key, isNull ? null : json.text());
    }
    return entries;
  }
}
