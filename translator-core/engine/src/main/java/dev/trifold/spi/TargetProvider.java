package dev.trifold.spi;

import dev.trifold.model.Detail;
import dev.trifold.model.TableState;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One kind of target. No method calls the storage, and all are safe for many threads. */
public interface TargetProvider {
  /**
   * What is the same for every table.
   *
   * @param name on the command line, in the config and in JSON; lower case
   * @param folder where in a table it keeps its metadata. The source's clean-up must skip it.
   * @param readAs the table format as which engines open it
   * @param commitNoun what people call the id of a kept commit, such as {@code snapshot}
   * @param detail how much it needs to know about each file
   * @param sparkOptions what Spark needs to read it by its location
   */
  record Descriptor(
      String name,
      String folder,
      String readAs,
      String commitNoun,
      Detail detail,
      Set<Trait> traits,
      List<Choice> choices,
      Map<String, String> sparkOptions) {}

  /** What only some kinds of target have. */
  enum Trait {
    /** A table gets it when the user names no target. One that copies data never has this. */
    DEFAULT,
    /** It works in any other folder too, and honours the place's claim. */
    MOVABLE,
    /** It takes no source but Delta, whose files lie as its readers expect. */
    DELTA_ONLY
  }

  /**
   * A setting of one kind of target or source. It becomes a config key and a flag: a switch if it
   * has no values.
   */
  record Choice(String key, List<String> values, String description) {}

  Descriptor descriptor();

  Target open(TargetPlace place, TargetSettings settings, SyncContext context);

  TargetAdmin admin(TargetPlace place, SyncContext context);

  /**
   * A state with the columns and partition columns that this target's readers see.
   *
   * @param partitioned false if the target in question does without the source's partitions
   */
  default TableState shown(TableState state, boolean partitioned) {
    return state;
  }

  /** A second folder that it may change if it has no output. */
  default Optional<Location> otherFolderIn(Location table) {
    return Optional.empty();
  }

  default String name() {
    return descriptor().name();
  }

  default Location folderIn(Location table) {
    return table.resolve(descriptor().folder());
  }

  default boolean canMove() {
    return descriptor().traits().contains(Trait.MOVABLE);
  }

  default boolean isDefault() {
    return descriptor().traits().contains(Trait.DEFAULT);
  }
}
