package dev.trifold.store.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/**
 * Describes the files of one name node. It uses Hadoop's internal {@code DFSClient}, since only
 * that starts a listing after a name.
 */
record HdfsFiles(DistributedFileSystem client) {
  /** This constructor takes the path literally. */
  static Path pathOf(Location location) {
    return new Path(null, null, nameOf(location));
  }

  /** Files and folders alike. */
  Optional<StoredFile> describe(Location location) throws IOException {
    try {
      return Optional.ofNullable(client.getClient().getFileInfo(nameOf(location)))
          .map(status -> entryOf(location, status));
    } catch (IOException e) {
      if (HdfsErrors.isMissing(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The entries after a name, in the name node's order, up to the first that is not wanted. */
  List<StoredFile> list(Location folder, String startAfter, Predicate<String> wanted)
      throws IOException {
    List<StoredFile> entries = new ArrayList<>();
    byte[] after = startAfter.getBytes(UTF_8);
    while (true) {
      DirectoryListing page;
      try {
        page = client.getClient().listPaths(nameOf(folder), after);
      } catch (IOException e) {
        if (HdfsErrors.isMissing(e)) {
          return List.of();
        }
        throw e;
      }
      if (page == null) {
        return List.of();
      }
      for (HdfsFileStatus status : page.getPartialListing()) {
        // A file lists as itself, with an empty name.
        if (status.isEmptyLocalName() || !wanted.test(status.getLocalName())) {
          return entries;
        }
        entries.add(entryOf(folder.resolve(status.getLocalName()), status));
      }
      if (!page.hasMore()) {
        return entries;
      }
      after = page.getLastName();
    }
  }

  private static String nameOf(Location location) {
    return location.path().isEmpty() ? "/" : location.path();
  }

  /** A file that replaces another has a new id. */
  private static StoredFile entryOf(Location location, HdfsFileStatus status) {
    return status.isDirectory()
        ? StoredFile.folder(location)
        : new StoredFile(
            location,
            status.getLen(),
            Instant.ofEpochMilli(status.getModificationTime()),
            status.getFileId() + "-" + status.getLen() + "-" + status.getModificationTime(),
            false);
  }
}
