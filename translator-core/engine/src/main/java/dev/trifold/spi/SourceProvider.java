package dev.trifold.spi;

import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** One kind of source table. Safe for many threads. */
public interface SourceProvider {
  /** The format's name in messages, such as {@code Delta}. */
  String title();

  /** On the command line, in the config and in JSON. */
  default String name() {
    return title().toLowerCase(Locale.ROOT);
  }

  /** Whether a table of this kind can have such a target. */
  default boolean allows(TargetProvider.Descriptor target) {
    return !target.readAs().equals(name())
        && !target.traits().contains(TargetProvider.Trait.DELTA_ONLY);
  }

  /** Where in a table a target does the format's own readers and writers no harm. */
  default Location folderOf(TargetProvider target, Location table) {
    return target.folderIn(table);
  }

  default List<TargetProvider.Choice> choices() {
    return List.of();
  }

  /** This kind as one table's settings have it. */
  default SourceProvider with(SourceSettings settings) {
    return this;
  }

  /** Whether a file of this name stands for one version of a table, and may be given for it. */
  default boolean isMetadataFile(String fileName) {
    return false;
  }

  /** The table whose commit a file would be, if {@link #isCommit} takes its name. */
  default Optional<Location> tableOf(Location file) {
    return Optional.of(file.parent())
        .filter(folder -> folder.name().equals(metadataFolder()))
        .map(Location::parent);
  }

  /** What its users call the step that deletes the files of old versions. */
  default String cleanUp() {
    return "its clean-up";
  }

  /** How its users write files again without their deleted rows, as a command to them. */
  default String compaction() {
    return "Compact them";
  }

  /** The folder, directly in a table, that holds its commits. */
  String metadataFolder();

  /** Whether a folder is a table of this kind, and none of our targets, in a few storage calls. */
  boolean isTable(Storage storage, Location folder);

  /** Calls no storage. The source must pass {@code SourceContract}. */
  Source open(Location table, SyncContext context);

  /** Whether a new file of this name in the {@link #metadataFolder} may be a commit. */
  default boolean isCommit(String fileName) {
    return versionOf(fileName).isPresent();
  }

  /** The version that a new file surely commits, if its name tells that. */
  default OptionalLong versionOf(String fileName) {
    return OptionalLong.empty();
  }

  /**
   * How many commits come after one version, up to and including a later one. Reads nothing, so a
   * format whose versions have gaps can only say that there is at least one.
   */
  default long commitsBetween(long after, long through) {
    return through > after ? 1 : 0;
  }

  /** Whether the format's own clean-up deletes unknown files from a table's folder of this name. */
  boolean cleansUp(String folderName);

  /** Whether searches and readers skip a folder of this name, so that no table has it. */
  static boolean isHidden(String folderName) {
    return folderName.startsWith("_") || folderName.startsWith(".");
  }
}
