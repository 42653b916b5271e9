package dev.trifold.conformance.faults;

import dev.trifold.plugins.Format;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Looks at what lies in storage. */
final class Folders {
  private Folders() {}

  static Location of(Location table, Format format) {
    return format.provider().folderIn(table);
  }

  static List<StoredFile> filesBelow(Storage storage, Location folder) {
    List<StoredFile> files = new ArrayList<>();
    for (StoredFile entry : storage.list(folder, "")) {
      files.addAll(entry.isFolder() ? filesBelow(storage, entry.location()) : List.of(entry));
    }
    return files;
  }

  /** Every file of the table that is not in a target's folder. */
  static List<StoredFile> sourceFiles(Storage storage, Location table) {
    return filesBelow(storage, table).stream()
        .filter(
            file ->
                Stream.of(Format.values())
                    .allMatch(format -> file.location().relativeTo(of(table, format)).isEmpty()))
        .toList();
  }

  /** Whether a reader would take the target's folder for a table. */
  static boolean holdsATable(Storage storage, Location table, Format format) {
    Location folder = of(table, format);
    if (format == Format.DELTA) {
      return !storage.list(folder.resolve("_delta_log"), "0").isEmpty();
    }
    return format == Format.ICEBERG
        ? !storage.list(folder.resolve("metadata"), "v").isEmpty()
        : storage
            .stat(folder.resolve((format == Format.HUDI ? "" : ".hoodie/") + "hoodie.properties"))
            .isPresent();
  }
}
