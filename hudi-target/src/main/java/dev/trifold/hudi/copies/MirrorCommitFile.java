package dev.trifold.hudi.copies;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiJson;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** A commit of the mirror: its schema and position, the copies that it adds, and those it hides. */
public final class MirrorCommitFile {
  /** The version of all that the mirror stores. */
  public static final int FORMAT = 2;

  public static final String FORMAT_FIELD = "trifold.mirrorFormat";

  /** Readers open every {@code .replacecommit} for every query, but need not open these. */
  private static final String ADDS_ONLY = ".commit";

  private static final String UNPARTITIONED = "";

  /** A copy that a commit adds. */
  public record Written(CopyEntry entry, long bytes, long rows) {}

  private MirrorCommitFile() {}

  public static String nameOf(String instant, boolean hides) {
    return instant + (hides ? HudiPaths.COMMIT : ADDS_ONLY);
  }

  public static boolean isCommit(String name) {
    String instant = Instants.leading(name);
    return !instant.isEmpty()
        && (name.equals(nameOf(instant, true)) || name.equals(nameOf(instant, false)));
  }

  public static byte[] encode(
      CommitFile.Header header, List<Written> added, Collection<String> hiddenIds) {
    return HudiJson.write(
        json -> {
          json.writeStartObject();
          json.writeObjectFieldStart("extraMetadata");
          json.writeStringField(FORMAT_FIELD, Integer.toString(FORMAT));
          CommitFile.writePosition(header.position(), json);
          json.writeStringField("schema", header.schema());
          json.writeEndObject();
          json.writeBooleanField("compacted", false);
          json.writeStringField("operationType", "UNKNOWN");
          json.writeObjectFieldStart("partitionToWriteStats");
          if (!added.isEmpty()) {
            json.writeArrayFieldStart(UNPARTITIONED);
            for (Written copy : added) {
              writeStats(copy, json);
            }
            json.writeEndArray();
          }
          json.writeEndObject();
          if (!hiddenIds.isEmpty()) {
            json.writeObjectFieldStart("partitionToReplaceFileIds");
            HudiJson.writeStrings(json, UNPARTITIONED, hiddenIds);
            json.writeEndObject();
          }
          json.writeEndObject();
        });
  }

  /** Reads a commit, and gives the file ids that it hides. */
  public static void forEachHidden(
      HudiFolder hoodie, FileChecksum commit, Consumer<String> action) {
    byte[] content = commit.read(hoodie.storage(), hoodie.paths().root());
    if (commit.name().endsWith(HudiPaths.COMMIT)) {
      CommitFile.forEachHidden(content, hidden -> action.accept(hidden.name()));
    }
  }

  private static void writeStats(Written copy, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("fileId", copy.entry().name().fileId());
    json.writeStringField("path", copy.entry().fileName());
    json.writeStringField("partitionPath", UNPARTITIONED);
    json.writeNumberField("numWrites", copy.rows());
    // Without it, an incremental query of Hudi 1.2 skips the file.
    json.writeNumberField("fileSizeInBytes", copy.bytes());
    json.writeEndObject();
  }
}
