package dev.trifold.sync;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Copying;
import dev.trifold.spi.DataFiles;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Erasing;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Source;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.Withdrawable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A source, and the one instance of a target that follows it. */
record OpenTarget(Source source, DataFiles files, TargetRef ref, Target target) {

  /** Empty if the target lacks this ability. */
  <T> Optional<T> as(Class<T> ability) {
    return Optional.of(target).filter(ability::isInstance).map(ability::cast);
  }

  List<String> tagNames() {
    return as(Explaining.class).map(Explaining::tagNames).orElse(List.of());
  }

  List<Advice> warnings(TableState state) {
    return as(Explaining.class).map(explaining -> explaining.warnings(state)).orElse(List.of());
  }

  Optional<Eraser> eraser() {
    return as(Erasing.class).flatMap(erasing -> erasing.eraser(files::exists));
  }

  SelfChecking.Intact checkFiles(boolean thorough) {
    return as(SelfChecking.class)
        .map(checking -> checking.checkFiles(thorough))
        .orElse(SelfChecking.Intact.UNCHECKED);
  }

  void withdraw(Optional<String> code) {
    as(Withdrawable.class).ifPresent(withdrawable -> withdrawable.withdraw(code));
  }

  /** Empty if no catalog can name the target. The commit must be its pinned base. */
  Optional<Publisher.Publication> publication(TargetCommit held) {
    return as(Publishable.class)
        .flatMap(Publishable::catalogEntry)
        .map(
            entry ->
                new Publisher.Publication(
                    source.location(),
                    ref.name(),
                    held,
                    ref.provider()
                        .shown(
                            source.stateAt(held.position()),
                            !(entry instanceof CatalogEntry.HudiTable table) || table.hasFolders()),
                    entry,
                    () -> isNewest(held)));
  }

  /** See {@link Copying#begunVersion}. The log may be that of a table that was made again. */
  OptionalLong begunVersion(SourceLog log) {
    return as(Copying.class).stream()
        .flatMapToLong(copying -> copying.begunVersion().stream())
        .filter(version -> version <= log.head())
        .findFirst();
  }

  boolean hasLostOldestFile(Optional<SelfChecking.Intact> intact) {
    return intact
        .flatMap(SelfChecking.Intact::oldest)
        .filter(file -> ref.context().storage().stat(file).isEmpty())
        .isPresent();
  }

  TrifoldException recreated(Position position) {
    List<String> tags = tagNames();
    return TrifoldException.failed(
        ErrorCode.TABLE_RECREATED,
        "The source table is not the one that was synced at version "
            + position.version()
            + ": it was dropped and made again, or its log was rolled back.",
        Advice.of(
            new Fix.Rebuild(Optional.of(source.location().display())),
            " to start over"
                + (tags.isEmpty()
                    ? "."
                    : ", which drops these tags and branches: " + String.join(", ", tags) + ".")));
  }

  TrifoldException dropped() {
    return TrifoldException.unsupported(
        ErrorCode.TARGET_DROPPED,
        "The target no longer follows the table, because the config's to lacks it.",
        Advice.of(
            "Put it back, or ",
            new Fix.Reset(Optional.of(source.location().display()), ref.name()),
            " to remove it."));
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
