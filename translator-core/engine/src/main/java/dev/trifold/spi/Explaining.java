package dev.trifold.spi;

import dev.trifold.error.Advice;
import dev.trifold.model.TableState;
import dev.trifold.readers.Finding;
import java.util.List;
import java.util.Map;

/** A target that has things to tell its users about its base. */
public interface Explaining {
  /** What happens, where, and the way out. */
  List<Advice> warnings(TableState state);

  /** What known readers get wrong or throw on. */
  default List<Finding> readerFaults(TableState state) {
    return List.of();
  }

  /** Like {@link #readerFaults}, for each earlier commit that readers can travel to, by its id. */
  default Map<String, List<Finding>> readerFaultsInHistory(TableState state) {
    return Map.of();
  }

  /** The names of the tags and branches that users made, which a rebuild would drop. */
  default List<String> tagNames() {
    return List.of();
  }
}
