package dev.trifold.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Local disk. Content is written to a draft file and synced, and only then gets its name: by a hard
 * link, which fails if the name is taken, or by a rename over the old file.
 */
public final class LocalStorage implements Storage {
  private static final String DRAFT_PREFIX = ".trifold-draft-";
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  @Override
  public InputStream open(Location file) {
    try {
      return Files.newInputStream(pathOf(file));
    } catch (IOException e) {
      throw readError(file, e);
    }
  }

  @Override
  public byte[] read(Location file) {
    try {
      return Files.readAllBytes(pathOf(file));
    } catch (IOException e) {
      throw readError(file, e);
    }
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    try (FileChannel channel = FileChannel.open(pathOf(file), READ)) {
      ByteBuffer buffer =
          ByteBuffer.allocate((int) Math.max(0, Math.min(length, channel.size() - offset)));
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, offset + buffer.position()) < 0) {
          return Arrays.copyOf(buffer.array(), buffer.position());
        }
      }
      return buffer.array();
    } catch (IOException e) {
      throw readError(file, e);
    }
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return describe(file).filter(entry -> !entry.isFolder());
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    List<StoredFile> entries = new ArrayList<>();
    for (String name : names(folder)) {
      if (name.compareTo(startAfter) > 0 && !name.startsWith(DRAFT_PREFIX)) {
        describe(folder.resolve(name)).ifPresent(entries::add);
      }
    }
    entries.sort(Comparator.comparing(StoredFile::name));
    return entries;
  }

  @Override
  public void write(Location file, byte[] content) {
    stream(file, out -> out.write(content));
  }

  @Override
  public void stream(Location file, Content content) {
    splice(file, content::writeTo, this::read);
  }

  @Override
  public void splice(Location file, Spliced content, SplicingStream.Ranges ranges) {
    publish(
        file,
        content,
        ranges,
        (draft, path) -> {
          replace(draft, path);
          return true;
        });
  }

  @Override
  public boolean createIfAbsent(Location file, byte[] content) {
    return createIfAbsent(file, out -> out.write(content));
  }

  @Override
  public boolean createIfAbsent(Location file, Content content) {
    return publish(
        file,
        content::writeTo,
        this::read,
        (draft, path) -> {
          try {
            Files.createLink(path, draft);
            return true;
          } catch (FileAlreadyExistsException e) {
            return false;
          }
        });
  }

  @Override
  public boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    return publish(
        seen.location(),
        out -> out.write(content),
        this::read,
        (draft, path) -> {
          // The kernel frees this lock when its process dies, so none is ever left behind.
          try (FileChannel old = FileChannel.open(path, WRITE)) {
            if (old.tryLock() == null
                || stat(seen.location()).filter(now -> now.tag().equals(seen.tag())).isEmpty()) {
              return false;
            }
            replace(draft, path);
            return true;
          } catch (NoSuchFileException | OverlappingFileLockException e) {
            return false;
          }
        });
  }

  /** Also clears the drafts that a crash left in the folders of these files. */
  @Override
  public void delete(Collection<Location> files) {
    Set<Location> folders = new HashSet<>();
    for (Location file : files) {
      if (Files.isDirectory(pathOf(file))) {
        deleteDrafts(file, Duration.ZERO);
      } else {
        folders.add(file.parent());
      }
      deleteOne(file);
    }
    folders.forEach(folder -> deleteDrafts(folder, ABANDONED_AFTER));
  }

  private interface Naming {
    boolean name(Path draft, Path path) throws IOException;
  }

  private static boolean publish(
      Location file, Spliced content, SplicingStream.Ranges ranges, Naming naming) {
    Path path = pathOf(file);
    Path folder = pathOf(file.parent());
    Path draft =
        folder.resolve(DRAFT_PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      createFolders(folder);
      try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
        var out = new DraftStream(channel, ranges);
        content.writeTo(out);
        out.flush();
        channel.force(false);
      }
      boolean named = naming.name(draft, path);
      syncFolder(folder);
      return named;
    } catch (IOException e) {
      throw error("write", file, e);
    } finally {
      draft.toFile().delete();
    }
  }

  private static void replace(Path draft, Path path) throws IOException {
    // Hadoop keeps a checksum beside a file that it wrote, and would reject the new content by it.
    Files.deleteIfExists(path.resolveSibling("." + path.getFileName() + ".crc"));
    Files.move(draft, path, ATOMIC_MOVE);
  }

  private static void createFolders(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolders(parent);
      Files.createDirectories(folder);
      syncFolder(parent);
    }
  }

  private static void syncFolder(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }

  private static void deleteOne(Location file) {
    try {
      Files.deleteIfExists(pathOf(file));
    } catch (DirectoryNotEmptyException e) {
      // Only empty folders are deleted.
    } catch (IOException e) {
      throw error("delete", file, e);
    }
  }

  @Override
  public void deleteDrafts(Location folder, Duration olderThan) {
    Instant cutoff = Instant.now().minus(olderThan);
    for (String name : names(folder)) {
      if (name.startsWith(DRAFT_PREFIX)) {
        describe(folder.resolve(name))
            .filter(draft -> !draft.modified().isAfter(cutoff))
            .ifPresent(draft -> deleteOne(draft.location()));
      }
    }
  }

  private static List<String> names(Location folder) {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(pathOf(folder))) {
      for (Path path : paths) {
        names.add(path.getFileName().toString());
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (IOException e) {
      throw error("list", folder, e);
    }
    return names;
  }

  private static Optional<StoredFile> describe(Location file) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(pathOf(file), BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        return Optional.of(StoredFile.folder(file));
      }
      String tag =
          Long.toHexString(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS))
              + "-"
              + Long.toHexString(attributes.size())
              + "-"
              + Integer.toHexString(Objects.hashCode(attributes.fileKey()));
      return Optional.of(
          new StoredFile(
              file, attributes.size(), attributes.lastModifiedTime().toInstant(), tag, false));
    } catch (IOException e) {
      if (isMissing(e)) {
        return Optional.empty();
      }
      throw error("read", file, e);
    }
  }

  private static Path pathOf(Location location) {
    try {
      return Path.of(location.path().isEmpty() ? "/" : location.path());
    } catch (InvalidPathException e) {
      throw new TrifoldException(
          Kind.FAILED,
          ErrorCode.BAD_LOCATION,
          location + " cannot be a file name here: " + e.getReason() + ".",
          "For names beyond ASCII, run Java in a UTF-8 locale.",
          e);
    }
  }

  private static boolean isMissing(IOException e) {
    return e instanceof NoSuchFileException || reasonOf(e).equals("Not a directory");
  }

  private static TrifoldException readError(Location file, IOException e) {
    return isMissing(e) ? TrifoldException.notFound(file.display()) : error("read", file, e);
  }

  private static TrifoldException error(String action, Location file, IOException e) {
    String reason = reasonOf(e);
    String problem = "Cannot " + action + " " + file.display() + ": " + reason + ".";
    if (reason.contains("No space left")
        || reason.contains("quota exceeded")
        || reason.contains("File too large")) {
      return new TrifoldException(
          Kind.FAILED, ErrorCode.DISK_FULL, problem, "Free some space and sync again.", e);
    }
    if (e instanceof AccessDeniedException
        || reason.contains("Read-only")
        || reason.contains("not permitted")) {
      return new TrifoldException(
          Kind.FAILED,
          ErrorCode.ACCESS_DENIED,
          problem,
          "Let this user read the table and write its targets' folders, on a file system with hard links.",
          e);
    }
    if (e instanceof FileAlreadyExistsException) {
      return new TrifoldException(
          Kind.FAILED, ErrorCode.STORAGE_ERROR, problem, "Move that file away.", e);
    }
    return new TrifoldException(
        Kind.TRANSIENT, ErrorCode.STORAGE_ERROR, problem, "Check the disk and sync again.", e);
  }

  private static String reasonOf(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " is a file, not a folder";
    }
    String reason =
        e instanceof FileSystemException described ? described.getReason() : e.getMessage();
    return reason == null ? e.getClass().getSimpleName() : reason;
  }
}
