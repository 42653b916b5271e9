package dev.trifold.hudi.mirror;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.DataPath;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiJson;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A commit of the mirror: its schema and position, the copies that it adds, and those it hides. */
public final class MirrorCommitFile {
  /** The version of all that the mirror stores. */
  public static final int FORMAT = 3;

  public static final String FORMAT_FIELD = "trifold.mirrorFormat";

  /** Readers open every {@code .replacecommit} for every query, but need not open these. */
  private static final String ADDS_ONLY = ".commit";

  private static final String HIDDEN = "partitionToReplaceFileIds";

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

  /** Without {@code fileSizeInBytes}, an incremental query of Hudi 1.2 skips the file. */
  record WriteStat(
      String fileId, String path, String partitionPath, long numWrites, long fileSizeInBytes) {}

  public static byte[] encode(
      CommitFile.Header header, List<Written> added, Collection<DataPath> hidden) {
    Map<String, String> extra = new LinkedHashMap<>(Map.of(FORMAT_FIELD, Integer.toString(FORMAT)));
    extra.putAll(header.fields());
    List<WriteStat> stats =
        added.stream()
            .map(
                copy ->
                    new WriteStat(
                        copy.entry().name().fileId(),
                        copy.entry().path(),
                        copy.entry().folder(),
                        copy.rows(),
                        copy.bytes()))
            .toList();
    Map<String, Object> commit = new LinkedHashMap<>();
    commit.put("extraMetadata", extra);
    commit.put("compacted", false);
    commit.put("operationType", "UNKNOWN");
    commit.put(
        "partitionToWriteStats",
        stats.stream().collect(groupingBy(WriteStat::partitionPath, TreeMap::new, toList())));
    if (!hidden.isEmpty()) {
      commit.put(
          HIDDEN,
          hidden.stream()
              .collect(
                  groupingBy(DataPath::folder, TreeMap::new, mapping(DataPath::name, toList()))));
    }
    return HudiJson.write(json -> json.writePOJO(commit));
  }

  /** Reads a commit, and gives the folder and id of each file that it hides. */
  public static void forEachHidden(
      HudiFolder hoodie, FileChecksum commit, Consumer<DataPath> action) {
    byte[] content = commit.read(hoodie.storage(), hoodie.paths().root());
    if (commit.name().endsWith(HudiPaths.COMMIT)) {
      CommitFile.forEachHidden(content, action);
    }
  }

  /** The commit at the same size, without the ids that it hid in folders that are gone. */
  static byte[] withoutFolders(byte[] content, Predicate<String> isGone) throws IOException {
    ObjectNode commit;
    try (JsonParser json = HudiJson.parser(new ByteArrayInputStream(content))) {
      commit = json.readValueAsTree();
    }
    if (!commit.path(HIDDEN).properties().removeIf(folder -> isGone.test(folder.getKey()))) {
      return content;
    }
    byte[] shorter = HudiJson.write(json -> json.writeTree(commit));
    byte[] padded = Arrays.copyOf(shorter, content.length);
    Arrays.fill(padded, shorter.length, padded.length, (byte) ' ');
    return padded;
  }
}
