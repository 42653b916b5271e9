package dev.trifold.delta.action;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.trifold.model.Detail;
import dev.trifold.model.Fingerprint;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An {@code add} or {@code remove}, as the log spells it. */
public final class FileAction {
  public final boolean isAdd;
  public String path = "";
  public long size = -1;

  public @Nullable Map<String, @Nullable String> partitionValues;

  public char @Nullable [] stats;

  public @Nullable VectorDescriptor vector;

  /** The decoded, absolute path, once {@link #locate} has run. */
  private @Nullable Location location;

  private FileAction(boolean isAdd) {
    this.isAdd = isAdd;
  }

  /** Reads the action at whose opening brace the parser stands. Null for any other kind. */
  public static @Nullable FileAction parse(JsonParser parser, Detail detail) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new IOException("a line is not a JSON object");
    }
    FileAction action = null;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_OBJECT
          && (name.equals("add") || name.equals("remove"))) {
        action = new FileAction(name.equals("add"));
        action.readFields(parser, detail);
      } else {
        parser.skipChildren();
      }
    }
    return action;
  }

  public Location locate(Location table) {
    if (location == null) {
      location = FilePaths.resolve(table, path);
    }
    return location;
  }

  /** What the protocol calls a logical file: the path together with the deletion vector. */
  public Fingerprint logicalFile(Location table) {
    String where = locate(table).toString();
    return Fingerprint.of(vector == null ? where : where + "\0" + vector.uniqueId());
  }

  private void readFields(JsonParser parser, Detail detail) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (name) {
        case "path" -> path = parser.getText();
        case "size" -> size = parser.getValueAsLong(-1);

        case "partitionValues" -> partitionValues = isAdd ? readMap(parser) : null;
        case "deletionVector" -> vector = VectorDescriptor.of(readMap(parser));
        case "stats" -> stats = isAdd && detail == Detail.STATISTICS ? textOf(parser) : null;
        default -> {}
      }
      parser.skipChildren();
    }
    requireComplete();
  }

  private void requireComplete() throws IOException {
    if (path.isEmpty() || (isAdd && size < 0)) {
      throw new IOException("a file action has no " + (path.isEmpty() ? "path" : "size"));
    }
  }

  /** As characters, which is what the next parser reads. */
  private static char[] textOf(JsonParser parser) throws IOException {
    char[] buffer = parser.getTextCharacters();
    return Arrays.copyOfRange(
        buffer, parser.getTextOffset(), parser.getTextOffset() + parser.getTextLength());
  }

  private static Map<String, @Nullable String> readMap(JsonParser parser) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new IOException(parser.currentName() + " is not an object");
    }
    Map<String, @Nullable String> entries = new HashMap<>(4);
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      entries.put(key, parser.nextToken() == JsonToken.VALUE_NULL ? null : parser.getText());
      parser.skipChildren();
    }
    return entries;
  }
}
