package dev.trifold.catalog.rest;

import dev.trifold.storage.Location;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;

/**
 * A table of the catalog. It has no place for a mark of ours, so the file that it names says whose
 * it is: catalogs never give their own files a name like {@code v7.metadata.json}.
 *
 * @param uuid empty if the catalog cannot read the file
 * @param byTrifold whether the file has Trifold's properties, which another engine's commit keeps
 */
record RestEntry(String metadataFile, String uuid, boolean byTrifold) {
  private static final String FILE_NAME = "v([0-9]{1,18})\\.metadata\\.json";
  private static final Pattern OUR_FILE = Pattern.compile("metadata/" + FILE_NAME);

  static RestEntry of(TableMetadata loaded) {
    return new RestEntry(
        Objects.requireNonNullElse(loaded.metadataFileLocation(), ""),
        String.valueOf(loaded.uuid()),
        loaded.properties().containsKey("trifold.format"));
  }

  /**
   * After a reset, a catalog that reads the file on each load has only an error to give. If that
   * names a file of this folder, the entry is ours.
   */
  static Optional<RestEntry> namedIn(String error, Location folder) {
    Matcher file = Pattern.compile(Pattern.quote(folder + "/metadata/") + FILE_NAME).matcher(error);
    return file.find() ? Optional.of(new RestEntry(file.group(), "", true)) : Optional.empty();
  }

  /** The number of the metadata file, if we wrote it to this folder. */
  OptionalLong versionIn(Location folder) {
    Matcher name = OUR_FILE.matcher(pathIn(folder).orElse(""));
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
  }

  Optional<String> pathIn(Location folder) {
    return Optional.of(metadataFile)
        .filter(Location::isAbsolute)
        .flatMap(text -> Location.parse(text).relativeTo(folder));
  }
}
