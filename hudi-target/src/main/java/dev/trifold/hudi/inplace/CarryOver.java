package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileEntry;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.FingerprintSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies a slice's entries into the next, so that they no longer depend on the commits before a
 * cutoff. What it drops follows from the slice and the cutoff alone, whatever is appended later, so
 * all processes that copy one log write the same entries.
 */
final class CarryOver {
  private final HudiFolder hoodie;
  private final String slice;
  private final String cutoff;

  /** The files that the commits before the cutoff hide. */
  private final FingerprintSet gone;

  /** The files with a recent entry before the cutoff, which replaces any archived one. */
  private @Nullable FingerprintSet replaced;

  CarryOver(HudiFolder hoodie, Step step, String cutoff) {
    this.hoodie = hoodie;
    this.slice = step.slice().id();
    this.cutoff = cutoff;
    this.gone =
        new StoredEntries(hoodie, step.slice())
            .hiddenBy(
                step.from(step.slice().cutoff()).stream()
                    .filter(commit -> commit.instant().compareTo(cutoff) < 0)
                    .toList());
  }

  boolean isFor(Slice from, String otherCutoff) {
    return slice.equals(from.id()) && cutoff.equals(otherCutoff);
  }

  /**
   * Copies the recent logs.
   *
   * @param carried is shown each entry that is not dropped
   */
  void recent(Slice from, SliceWriter into, Consumer<FileEntry> carried) {
    var archived = new FingerprintSet();
    new StoredEntries(hoodie, from)
        .forEachRecent(
            entry -> {
              Fingerprint file = entry.path().fingerprint();
              if (entry.isPlaceholder() || gone.contains(file)) {
                into.drop(entry);
              } else if (entry.instant().compareTo(cutoff) >= 0) {
                into.add(entry);
                carried.accept(entry);
              } else if (archived.add(file)) {
                into.add(entry.archived());
                carried.accept(entry);
              }
            });
    replaced = archived;
  }

  /** Like {@link #recent}, for some of the archived logs. */
  void archived(Slice from, List<CountedLog> logs, SliceWriter into, Consumer<FileEntry> carried) {
    var stored = new StoredEntries(hoodie, from);
    FingerprintSet newer = replaced != null ? replaced : replacedIn(stored);
    replaced = newer;
    stored.forEachArchived(
        logs,
        entry -> {
          Fingerprint file = entry.path().fingerprint();
          if (entry.isPlaceholder() || gone.contains(file)) {
            into.drop(entry);
          } else if (!newer.contains(file)) {
            into.add(entry);
            carried.accept(entry);
          }
        });
  }

  private FingerprintSet replacedIn(StoredEntries stored) {
    var files = new FingerprintSet();
    stored.forEachRecent(
        entry -> {
          if (entry.instant().compareTo(cutoff) < 0) {
            files.add(entry.path().fingerprint());
          }
        });
    return files;
  }
}
