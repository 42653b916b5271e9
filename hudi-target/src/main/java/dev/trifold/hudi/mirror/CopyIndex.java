package dev.trifold.hudi.mirror;

import static java.util.Objects.requireNonNull;

import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.model.Fingerprint;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The live copies, by their source. Entries are spread over parts by a hash, and a commit reads and
 * writes only the parts that it changes. For one thread.
 */
public final class CopyIndex {
  public static final String FOLDER = "trifold-index";

  /** A commit rewrites a whole part, so parts are smaller than the in-place table's logs. */
  private static final int PARTS_PER_LOG = 3;

  /** The files of one version of the index. None of them ever changes. */
  public record Stored(long entries, List<FileChecksum> parts) {
    public static final Stored EMPTY = new Stored(0, List.of());
  }

  private final HudiFolder hoodie;
  private final Stored stored;
  private final Map<Integer, Map<String, CopyEntry>> loaded = new HashMap<>();
  private final Set<Integer> changed = new TreeSet<>();
  private int partCount;
  private long entries;

  public CopyIndex(HudiFolder hoodie, Stored stored) {
    this.hoodie = hoodie;
    this.stored = stored;
    this.partCount = Math.max(1, stored.parts().size());
    this.entries = stored.entries();
  }

  public static Location folderOf(HudiFolder hoodie) {
    return hoodie.paths().root().resolve(FOLDER);
  }

  /** Reads the parts of these sources, side by side. Call it before {@link #get}. */
  public void load(List<String> sources) {
    loadParts(sources.stream().map(this::partOf));
  }

  /** Reads every part. */
  public List<CopyEntry> all() {
    loadParts(IntStream.range(0, partCount).boxed());
    return loaded.values().stream().flatMap(part -> part.values().stream()).toList();
  }

  /** Goes through the stored entries, and keeps none. */
  public void forEachStored(Consumer<CopyEntry> action) {
    hoodie
        .ioExecutor()
        .ahead(IntStream.range(0, stored.parts().size()).boxed().toList(), this::readPart)
        .forEachRemaining(part -> part.values().forEach(action));
  }

  public Optional<CopyEntry> get(String source) {
    return Optional.ofNullable(part(partOf(source)).get(source));
  }

  public void put(CopyEntry entry) {
    int part = partOf(entry.source());
    entries += part(part).put(entry.source(), entry) == null ? 1 : 0;
    changed.add(part);
  }

  public void remove(CopyEntry entry) {
    int part = partOf(entry.source());
    entries -= part(part).remove(entry.source()) == null ? 0 : 1;
    changed.add(part);
  }

  /** Writes the changed parts, under the instant of the commit that will name them. */
  public Stored write(String instant) {
    if (entries == 0) {
      return Stored.EMPTY;
    }
    long perPart = Math.max(2, hoodie.thresholds().entriesPerLog() / PARTS_PER_LOG);
    int needed = (int) ((entries + perPart - 1) / perPart);
    if (needed > partCount || needed * 8L < partCount) {
      spreadOver(Math.max(1, 2 * needed - 1));
    }
    List<Integer> numbers = List.copyOf(changed);
    List<FileChecksum> written = hoodie.ioExecutor().map(numbers, part -> writePart(part, instant));
    List<FileChecksum> parts = new ArrayList<>();
    for (int part = 0, next = 0; part < partCount; part++) {
      parts.add(changed.contains(part) ? written.get(next++) : stored.parts().get(part));
    }
    return new Stored(entries, parts);
  }

  private void spreadOver(int parts) {
    List<CopyEntry> all = all();
    partCount = parts;
    entries = 0;
    loaded.clear();
    changed.clear();
    for (int part = 0; part < parts; part++) {
      loaded.put(part, new TreeMap<>());
      changed.add(part);
    }
    all.forEach(this::put);
  }

  private int partOf(String source) {
    return Math.floorMod(Fingerprint.of(source).high(), partCount);
  }

  private Map<String, CopyEntry> part(int number) {
    return requireNonNull(loaded.get(number), "a part that was not loaded");
  }

  private void loadParts(Stream<Integer> numbers) {
    List<Integer> missing = numbers.distinct().filter(part -> !loaded.containsKey(part)).toList();
    List<Map<String, CopyEntry>> parts = hoodie.ioExecutor().map(missing, this::readPart);
    for (int i = 0; i < missing.size(); i++) {
      loaded.put(missing.get(i), parts.get(i));
    }
  }

  private Map<String, CopyEntry> readPart(int number) {
    Map<String, CopyEntry> part = new TreeMap<>();
    if (stored.parts().isEmpty()) {
      return part;
    }
    byte[] content = stored.parts().get(number).read(hoodie.storage(), folderOf(hoodie));
    try (var in = new DataInputStream(new ByteArrayInputStream(content))) {
      int format = in.readInt();
      for (int left = in.readInt(); left > 0; left--) {
        CopyEntry entry = CopyEntry.read(in, format);
        part.put(entry.source(), entry);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return part;
  }

  private FileChecksum writePart(int number, String instant) {
    Storage.Content encoded =
        bytes -> {
          var out = new DataOutputStream(bytes);
          out.writeInt(MirrorCommitFile.FORMAT);
          out.writeInt(part(number).size());
          for (CopyEntry entry : part(number).values()) {
            entry.write(out);
          }
        };
    byte[] content = encoded.toArray();
    long checksum = FileChecksum.of("", content).checksum();
    // With the checksum in the name, racing writers never put two contents under one.
    String name = instant + "." + number + "-" + Long.toHexString(checksum);
    hoodie.storage().write(folderOf(hoodie).resolve(name), content);
    return new FileChecksum(name, content.length, checksum);
  }
}
