package dev.trifold.iceberg.metadata;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trifold.iceberg.folder.IcebergJson;
import dev.trifold.spi.Eraser;
import dev.trifold.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The table property that names one removed file of each recent commit that removed any; see {@link
 * Eraser.Removal}. It outlasts the commit's snapshot, since the files of an expired one stay a
 * while.
 */
public record RemovedFiles(List<Entry> entries) {
  private static final String PROPERTY = "trifold.removed-files";

  /** More than the commits between two clean-ups. */
  private static final int BEYOND_THE_KEPT_SNAPSHOTS = 20;

  /** A removal, and the metadata version that made it. */
  public record Entry(Eraser.Removal removal, long metadataVersion) {
    public long version() {
      return removal.version();
    }
  }

  public static RemovedFiles in(MetadataJson metadata) {
    List<Entry> entries = new ArrayList<>();
    for (String line : metadata.property(PROPERTY).lines().toList()) {
      String[] parts = line.split(" ", 3);
      if (parts.length == 3 && (parts[0] + " " + parts[1]).matches("\\d{1,18} \\d{1,18}")) {
        boolean timed = parts[2].matches("\\d{1,18}");
        entries.add(
            new Entry(
                new Eraser.Removal(
                    Long.parseLong(parts[0]),
                    timed
                        ? Optional.empty()
                        : Optional.of(Location.parse(IcebergJson.parse(parts[2]).asText())),
                    timed ? Instant.ofEpochMilli(Long.parseLong(parts[2])) : Instant.MAX),
                Long.parseLong(parts[1])));
      }
    }
    return new RemovedFiles(entries);
  }

  public RemovedFiles with(Entry entry) {
    return new RemovedFiles(
        Stream.concat(entries.stream(), Stream.of(entry))
            .sorted(Comparator.comparingLong(Entry::version))
            .toList());
  }

  /** Without those up to a Delta version. */
  public RemovedFiles after(long version) {
    return new RemovedFiles(entries.stream().filter(entry -> entry.version() > version).toList());
  }

  /** Without those of a later version, which are of a log that is gone. */
  public RemovedFiles upTo(long version) {
    return new RemovedFiles(entries.stream().filter(entry -> entry.version() <= version).toList());
  }

  /** Keeps the newest, and the first after each tagged version. */
  public RemovedFiles trimmed(MetadataJson metadata) {
    int first = entries.size() - metadata.historyLength() - BEYOND_THE_KEPT_SNAPSHOTS;
    if (first <= 0) {
      return this;
    }
    Set<Entry> kept = new HashSet<>(entries.subList(first, entries.size()));
    metadata
        .taggedSnapshots()
        .forEach(
            tagged -> after(tagged.deltaVersion()).entries().stream().limit(1).forEach(kept::add));
    return new RemovedFiles(entries.stream().filter(kept::contains).toList());
  }

  /** A line for each: the two versions, and the file as a JSON string or else the time. */
  public void putInto(ObjectNode properties) {
    properties.remove(PROPERTY);
    if (!entries.isEmpty()) {
      properties.put(
          PROPERTY, entries.stream().map(RemovedFiles::lineOf).collect(Collectors.joining("\n")));
    }
  }

  private static String lineOf(Entry entry) {
    return entry.version()
        + " "
        + entry.metadataVersion()
        + " "
        + entry
            .removal()
            .file()
            .map(file -> TextNode.valueOf(file.toString()).toString())
            .orElseGet(() -> Long.toString(entry.removal().presumedGoneAt().toEpochMilli()));
  }
}
