package dev.trifold.cli;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetRef;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;

/**
 * What removing one target came to.
 *
 * @param entries those that were removed from catalogs, as messages name them
 */
record TargetRemoval(
    Location table,
    String target,
    boolean removed,
    List<String> entries,
    List<TrifoldException> errors) {
  /** The metadata stays while an entry may still name it. */
  static TargetRemoval run(TargetRef target, List<Publisher> catalogs) {
    List<String> entries = new ArrayList<>();
    List<TrifoldException> errors = new ArrayList<>();
    for (Publisher catalog : catalogs) {
      try {
        catalog.unpublish(target.place(), target.name()).ifPresent(entries::add);
      } catch (TrifoldException e) {
        errors.add(e);
      }
    }
    boolean removed = false;
    try {
      removed = errors.isEmpty() && target.admin().reset();
      Location holder = target.place().folder().parent();
      if (removed && target.place().claim().isEmpty() && !holder.equals(target.place().table())) {
        // It goes only if it is empty.
        target.context().storage().delete(List.of(holder));
      }
    } catch (TrifoldException e) {
      errors.add(e);
    }
    return new TargetRemoval(target.place().table(), target.name(), removed, entries, errors);
  }

  boolean removedAny() {
    return removed || !entries.isEmpty();
  }

  /** The word under which it is counted. */
  String label() {
    if (!errors.isEmpty()) {
      return "failed";
    }
    return removedAny() ? "removed" : "absent";
  }

  void print(Output output) {
    String subject = Output.nameOf(table) + " (" + target + "): ";
    entries.forEach(entry -> output.line(subject + "removed the " + entry));
    for (TrifoldException error : errors) {
      output.error(table, target, error, "");
      output.outcome(Exit.FAILED);
    }
    if (removed) {
      output.line(subject + "removed");
    } else if (entries.isEmpty() && errors.isEmpty()) {
      output.line(subject + "absent, nothing to remove");
    }
  }
}
