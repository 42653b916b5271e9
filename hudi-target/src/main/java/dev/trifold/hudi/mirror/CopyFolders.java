package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The folders that hold the mirror's copies, with the two other files of ours that lie there. */
public final class CopyFolders {
  /** Spark's Hudi reader looks only in the folders that have this. */
  static final String MARKER = ".hoodie_partition_metadata";

  /**
   * Lies in each folder that held copies under other partitions, and is no Parquet file. A
   * catalog's entry that still names the folder gets an error with this name, in place of no rows.
   */
  static final String TRIPWIRE =
      "the-partitions-have-changed-so-register-this-table-again_0-0-0_"
          + MirrorStep.Marks.EARLIEST
          + ".parquet";

  /** One folder's entries. The path is below the mirror's folder, and empty for that itself. */
  public record Folder(String path, HudiFolder.Listing listing) {
    Stream<BaseFileName> copies() {
      return listing.names().stream().flatMap(name -> BaseFileName.parse(name).stream());
    }

    Stream<StoredFile> files(Predicate<String> named) {
      return listing.names().stream().filter(named).flatMap(name -> listing.get(name).stream());
    }

    Stream<String> subfolders() {
      return files(name -> name.contains("="))
          .filter(StoredFile::isFolder)
          .map(folder -> path.isEmpty() ? folder.name() : path + "/" + folder.name());
    }
  }

  private final HudiFolder hoodie;

  public CopyFolders(HudiFolder hoodie) {
    this.hoodie = hoodie;
  }

  static boolean isOurs(String name) {
    return name.equals(MARKER) || name.equals(TRIPWIRE) || BaseFileName.parse(name).isPresent();
  }

  Location locate(String folder) {
    return folder.isEmpty() ? hoodie.paths().table() : hoodie.paths().table().resolve(folder);
  }

  /** Lists every folder, parents first. */
  void forEach(Consumer<Folder> action) {
    for (List<String> level = List.of(""); !level.isEmpty(); ) {
      List<String> next = new ArrayList<>();
      forEachOf(
          level,
          folder -> {
            action.accept(folder);
            folder.subfolders().forEach(next::add);
          });
      level = next;
    }
  }

  void forEachOf(List<String> paths, Consumer<Folder> action) {
    hoodie
        .ioExecutor()
        .ahead(paths, path -> new Folder(path, hoodie.list(locate(path))))
        .forEachRemaining(action);
  }

  /**
   * The folders of these partitions, though they hold no live copy. It lists only their parents.
   */
  public List<String> of(MirrorPartitions partitions) {
    return descend(partitions.columns().size(), partitions::leadsTo);
  }

  /** Whether every folder down to that depth passes, be it in use or left from other partitions. */
  boolean allMatch(int depth, Predicate<String> test) {
    return IntStream.rangeClosed(1, depth)
        .allMatch(level -> descend(level, any -> true).stream().allMatch(test));
  }

  private List<String> descend(int depth, Predicate<String> enters) {
    List<String> level = List.of("");
    for (int i = 0; i < depth; i++) {
      List<String> next = new ArrayList<>();
      forEachOf(level, folder -> folder.subfolders().filter(enters).forEach(next::add));
      level = next;
    }
    return level;
  }

  public long bytesOfCopies() {
    var bytes = new AtomicLong();
    forEach(
        folder ->
            bytes.addAndGet(
                folder
                    .files(name -> BaseFileName.parse(name).isPresent())
                    .mapToLong(StoredFile::bytes)
                    .sum()));
    return bytes.get();
  }

  List<String> withoutMarker(Collection<String> folders) {
    return hoodie
        .ioExecutor()
        .map(
            List.copyOf(folders),
            folder ->
                Optional.of(folder)
                    .filter(path -> hoodie.storage().stat(locate(path).resolve(MARKER)).isEmpty()))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  void mark(List<String> folders, MirrorPartitions partitions, String instant) {
    byte[] marker =
        ("commitTime=" + instant + "\npartitionDepth=" + partitions.columns().size() + "\n")
            .getBytes(UTF_8);
    writeInEach(folders, MARKER, marker);
  }

  /**
   * Leads readers to the folders of these partitions, and to no others. Call it while they have no
   * table.
   */
  void arrange(MirrorPartitions partitions, String instant) {
    List<String> unmarked = new ArrayList<>();
    List<String> left = new ArrayList<>();
    List<Location> obsolete = new ArrayList<>();
    forEach(
        folder -> {
          boolean isMarked = folder.listing().has(MARKER);
          boolean isUsed = partitions.has(folder.path());
          if (isUsed && !isMarked && !partitions.isFlat()) {
            unmarked.add(folder.path());
          } else if (!isUsed && (isMarked || folder.path().isEmpty())) {
            left.add(folder.path());
          }
          folder
              .listing()
              .get(isUsed ? TRIPWIRE : MARKER)
              .ifPresent(file -> obsolete.add(file.location()));
        });
    writeInEach(left, TRIPWIRE, "The Hudi mirror has other partitions now.\n".getBytes(UTF_8));
    hoodie.storage().delete(obsolete);
    mark(unmarked, partitions, instant);
  }

  /**
   * Deletes the folders that hold no copy, since their names are partition values.
   *
   * @param isQuiet whether no commit has been made or begun since the caller's base
   * @return the folders that stay; empty if it has to be tried again
   */
  Optional<Set<String>> deleteEmpty(
      MirrorPartitions partitions, String instant, BooleanSupplier isQuiet) {
    Deque<Folder> empty = new ArrayDeque<>();
    Set<String> used = new HashSet<>();
    forEach(
        folder -> {
          if (!folder.path().isEmpty() && folder.copies().findAny().isEmpty()) {
            empty.addFirst(folder);
          } else {
            used.add(folder.path());
          }
        });
    if (empty.stream()
        .allMatch(
            folder ->
                folder.subfolders().findAny().isPresent()
                    && folder.files(CopyFolders::isOurs).findAny().isEmpty())) {
      return Optional.of(used);
    }
    if (!isQuiet.getAsBoolean()) {
      return Optional.empty();
    }
    boolean stayedQuiet = false;
    try {
      hoodie
          .storage()
          .delete(
              empty.stream()
                  .flatMap(folder -> folder.files(CopyFolders::isOurs))
                  .map(StoredFile::location)
                  .toList());
      empty.forEach(folder -> hoodie.storage().delete(List.of(locate(folder.path()))));
      stayedQuiet = isQuiet.getAsBoolean();
      return stayedQuiet ? Optional.of(used) : Optional.empty();
    } finally {
      if (!stayedQuiet) {
        // That commit may have seen a marker just before it went.
        mark(
            empty.stream().map(Folder::path).filter(partitions::has).toList(), partitions, instant);
      }
    }
  }

  /** Deletes our files, and the subfolders that are empty then. */
  public void deleteAll() {
    Deque<String> paths = new ArrayDeque<>();
    forEach(
        folder -> {
          hoodie
              .storage()
              .delete(folder.files(CopyFolders::isOurs).map(StoredFile::location).toList());
          paths.addFirst(folder.path());
        });
    paths.stream()
        .filter(path -> !path.isEmpty())
        .forEach(path -> hoodie.storage().delete(List.of(locate(path))));
  }

  private void writeInEach(List<String> folders, String name, byte[] content) {
    hoodie.together(
        folders.stream()
            .<Runnable>map(
                folder -> () -> hoodie.storage().write(locate(folder).resolve(name), content))
            .toList());
  }
}
