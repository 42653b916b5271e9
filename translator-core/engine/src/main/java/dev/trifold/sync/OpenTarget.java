package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetRef;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A source, and the one instance of a target that follows it. */
record OpenTarget(Source source, DataFiles files, TargetRef ref, Target target) {

  /** Empty if no catalog can name the target. The commit must be its pinned base. */
  Optional<Publisher.Publication> publication(TargetCommit held) {
    return target
        .catalogEntry()
        .map(
            entry ->
                new Publisher.Publication(
                    source.location(),
                    ref.name(),
                    held,
                    ref.provider().shown(source.stateAt(held.position())),
                    entry,
                    () -> isNewest(held)));
  }

  /** See {@link Target#begunVersion}. The log may be that of a table that was made again. */
  OptionalLong begunVersion(SourceLog log) {
    return target.begunVersion().stream().filter(version -> version <= log.head()).findFirst();
  }

  boolean hasLostOldestFile(Optional<Target.Intact> intact) {
    return intact
        .flatMap(Target.Intact::oldest)
        .filter(file -> ref.context().storage().stat(file).isEmpty())
        .isPresent();
  }

  TrifoldException recreated(Position position) {
    List<String> tags = target.tagNames();
    return TrifoldException.failed(
        ErrorCode.TABLE_RECREATED,
        "The Delta table is not the one that was synced at version "
            + position.version()
            + ": it was dropped and made again, or its log was rolled back.",
        "Run trifold sync "
            + Text.shellWord(source.location().display())
            + " --full to start over"
            + (tags.isEmpty()
                ? "."
                : ", which drops these tags and branches: " + String.join(", ", tags) + "."));
  }

  TrifoldException dropped() {
    return TrifoldException.unsupported(
        ErrorCode.TARGET_DROPPED,
        "The target no longer follows the table, because the config's to lacks it.",
        "Put it back, or remove it with trifold reset "
            + Text.shellWord(source.location().display())
            + " --to "
            + ref.name()
            + ".");
  }

  /** Asks another instance, since reading would move the base that ours has pinned. */
  private boolean isNewest(TargetCommit held) {
    return ref.open()
        .current()
        .filter(now -> now.metadata().equals(held.metadata()))
        .filter(now -> now.position().tableId().equals(held.position().tableId()))
        .filter(now -> now.position().version() == held.position().version())
        .isPresent();
  }
}
