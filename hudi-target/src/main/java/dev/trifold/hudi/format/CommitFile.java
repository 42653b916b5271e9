package dev.trifold.hudi.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.model.Position;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A {@code .replacecommit}: the schema, our position, and the files that the commit hides. */
public final class CommitFile {
  private static final String EXTRA = "extraMetadata";
  private static final String REPLACED = "partitionToReplaceFileIds";

  private static final String NO_WRITES =
      "\"partitionToWriteStats\":{},\"compacted\":false,\"operationType\":\"UNKNOWN\"";

  /** What a commit says about the table. */
  public record Header(Position position, String schema) {
    /** Hudi's {@code extraMetadata}. */
    public Map<String, String> fields() {
      Map<String, String> fields = StoredPosition.fieldsOf(position);
      fields.put("schema", schema);
      return fields;
    }
  }

  /** The quoted names, kept as bytes, since there may be a million. */
  private final Map<String, ByteArrayOutputStream> hiddenByFolder = new LinkedHashMap<>();

  private long hides;

  /**
   * A commit that says nothing. Syncs of every release know it by its size, so it never changes.
   */
  public static byte[] blank() {
    return ("{" + NO_WRITES + ",\"" + EXTRA + "\":{}}").getBytes(UTF_8);
  }

  public void hide(DataPath path) {
    ByteArrayOutputStream names = hiddenByFolder.get(path.folder());
    if (names == null) {
      names = new ByteArrayOutputStream();
      hiddenByFolder.put(path.folder(), names);
    } else {
      names.write(',');
    }
    quote(path.name(), names);
    hides++;
  }

  public long hides() {
    return hides;
  }

  /** Gives the content, and lets go of the names. */
  public byte[] encode(Header header) {
    byte[] extra = HudiJson.write(json -> json.writePOJO(header.fields()));
    int size = extra.length + 256;
    for (var folder : hiddenByFolder.entrySet()) {
      size += 2 * folder.getKey().length() + folder.getValue().size() + 8;
    }
    var content = new ByteArrayOutputStream(size);
    content.writeBytes(("{\"" + EXTRA + "\":").getBytes(UTF_8));
    content.writeBytes(extra);
    content.writeBytes(("," + NO_WRITES + ",\"" + REPLACED + "\":{").getBytes(UTF_8));
    for (var folders = hiddenByFolder.entrySet().iterator(); folders.hasNext(); ) {
      var folder = folders.next();
      quote(folder.getKey(), content);
      content.writeBytes(":[".getBytes(UTF_8));
      content.writeBytes(folder.getValue().toByteArray());
      folders.remove();
      content.writeBytes((folders.hasNext() ? "]," : "]").getBytes(UTF_8));
    }
    content.writeBytes("}}".getBytes(UTF_8));
    return content.toByteArray();
  }

  /** Empty if the file is not a commit of ours. */
  public static Optional<Header> readHeader(Storage storage, Location file) {
    try (JsonParser json = HudiJson.parser(storage.open(file))) {
      if (!HudiJson.seek(json, EXTRA)) {
        return Optional.empty();
      }
      JsonNode extra = json.readValueAsTree();
      HudiErrors.requireKnownFormat(StoredPosition.formatOf(extra), file);
      return Optional.of(new Header(StoredPosition.of(extra), extra.required("schema").asText()));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** The content must have passed its {@link FileChecksum}. */
  public static void forEachHidden(byte[] content, Consumer<DataPath> action) {
    try (JsonParser json = HudiJson.parser(new ByteArrayInputStream(content))) {
      HudiJson.seek(json, REPLACED);
      for (String folder = json.nextFieldName(); folder != null; folder = json.nextFieldName()) {
        json.nextToken();
        for (String name = json.nextTextValue(); name != null; name = json.nextTextValue()) {
          action.accept(new DataPath(folder, name));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void quote(String text, ByteArrayOutputStream into) {
    into.write('"');
    into.writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(text));
    into.write('"');
  }
}
