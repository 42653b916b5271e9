package dev.trifold.delta.writer;

import dev.trifold.storage.StoredFile;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one listing shows of a Delta target's log. */
final class LogContents {
  /** The files that have a version. */
  enum Kind {
    COMMIT(".json"),
    CHECKSUM(".crc"),
    CHECKPOINT(".checkpoint.parquet"),
    INDEX(".trifold-index");

    private final String suffix;

    Kind(String suffix) {
      this.suffix = suffix;
    }

    String suffix() {
      return suffix;
    }
  }

  private static final Pattern VERSIONED = Pattern.compile("(0[0-9]{19})(\\..*)");

  private final Map<Kind, NavigableMap<Long, StoredFile>> files = new EnumMap<>(Kind.class);
  private Optional<StoredFile> hint = Optional.empty();
  private long newest = -1;

  LogContents(List<StoredFile> listing) {
    for (StoredFile file : listing) {
      Matcher name = VERSIONED.matcher(file.name());
      if (name.matches()) {
        long version = Long.parseLong(name.group(1));
        newest = Math.max(newest, version);
        Stream.of(Kind.values())
            .filter(kind -> kind.suffix.equals(name.group(2)))
            .forEach(kind -> of(kind).put(version, file));
      } else if (file.name().equals(DeltaFolder.HINT)) {
        hint = Optional.of(file);
      }
    }
  }

  NavigableMap<Long, StoredFile> of(Kind kind) {
    return files.computeIfAbsent(kind, any -> new TreeMap<>());
  }

  Optional<StoredFile> hint() {
    return hint;
  }

  /** The highest version of any file, or -1. */
  long newest() {
    return newest;
  }

  /** Oldest first, so that a deletion which is cut short leaves the later versions whole. */
  List<StoredFile> before(long version) {
    return files.values().stream()
        .flatMap(each -> each.headMap(version).values().stream())
        .sorted(Comparator.comparing(StoredFile::name))
        .toList();
  }

  /**
   * The files that give a version, oldest first: the newest of a kind that sums up its commits, and
   * those after it. Empty if one is missing.
   *
   * @param start the version that needs no earlier one
   */
  Optional<List<StoredFile>> segment(Kind summary, long start, long version) {
    Map.Entry<Long, StoredFile> base = of(summary).subMap(start, true, version, true).lastEntry();
    long first = base == null ? start : base.getKey() + 1;
    Collection<StoredFile> commits =
        of(Kind.COMMIT).subMap(first, true, version + 1, false).values();
    return commits.size() == version + 1 - first
        ? Optional.of(
            Stream.concat(Stream.ofNullable(base).map(Map.Entry::getValue), commits.stream())
                .toList())
        : Optional.empty();
  }

  static long versionOf(StoredFile file) {
    return Long.parseLong(file.name().substring(0, file.name().indexOf('.')));
  }

  static boolean isCommit(StoredFile file) {
    return file.name().endsWith(Kind.COMMIT.suffix);
  }
}
