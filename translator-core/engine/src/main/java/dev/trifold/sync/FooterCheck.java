package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Inspection;
import dev.trifold.model.LeftOutColumns;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sums up what the footers of one update's files show, for its position and its warnings. */
final class FooterCheck {
  private final Position position;
  private final LeftOutColumns leftOut;
  private final boolean earlierFilesWereRead;
  private final List<String> warnings = new ArrayList<>();
  private boolean nullPartition;

  /**
   * Throws {@code NEEDS_SNAPSHOT} for a change of schema after which each file must be judged
   * again.
   *
   * @param base the state that an incremental update builds on
   */
  FooterCheck(TableState state, Optional<TableState> base) {
    this.position = state.position();
    this.nullPartition = base.filter(before -> before.position().nullPartition()).isPresent();
    this.leftOut = new LeftOutColumns(base.map(before -> before.position().leftOut()).orElse(""));
    this.earlierFilesWereRead = base.map(before -> before.position().footersRead()).orElse(true);
    if (base.isPresent()
        && earlierFilesWereRead
        && !leftOut.follow(base.get().schema(), state.schema())) {
      throw TrifoldException.needsSnapshot("Readers may take older files otherwise now.");
    }
  }

  /** Safe for many threads. */
  synchronized void note(Inspection inspection) {
    for (Hazard hazard : inspection.hazards()) {
      if (hazard.kind() == Hazard.Kind.UNKNOWN_COLUMN) {
        leftOut.add(hazard.fieldIds().keySet().iterator().next());
      }
    }
    if (warnings.isEmpty() && !inspection.falseClaims().isEmpty()) {
      warnings.add(
          "The source's log is wrong about "
              + inspection.corrected().location().display()
              + ": "
              + inspection.falseClaims().get(0)
              + ". Trifold goes by the footer of each such file.");
    }
  }

  synchronized void notePartition(DataFile file) {
    for (Object value : file.partition()) {
      nullPartition |= value == null;
    }
  }

  synchronized Position position(boolean readEveryFooter) {
    return position.checked(readEveryFooter && earlierFilesWereRead, leftOut.text(), nullPartition);
  }

  synchronized List<String> warnings() {
    return warnings;
  }
}
