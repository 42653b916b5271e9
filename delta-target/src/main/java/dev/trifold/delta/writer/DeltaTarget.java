package dev.trifold.delta.writer;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Erasing;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Withdrawable;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Commits to a Delta log. */
final class DeltaTarget
    implements Target, Erasing, Explaining, Publishable, SelfChecking, Withdrawable {
  private final TargetLog log;
  private final LogUpkeep upkeep;
  private final Eraser eraser;
  private final LayoutChoice choice = new LayoutChoice();
  private final Optional<Boolean> atRoot;

  DeltaTarget(DeltaHeadReader reader, TargetSettings settings) {
    this.log = new TargetLog(reader, settings);
    this.upkeep = new LogUpkeep(log);
    this.eraser = new DeltaEraser(log, upkeep);
    this.atRoot =
        Optional.ofNullable(settings.choices().get(DeltaFolder.AT_ROOT.key())).map("on"::equals);
  }

  @Override
  public Optional<TargetCommit> current() {
    DeltaHead head = log.reread().sound();
    if (head.header().isEmpty()) {
      return Optional.empty();
    }
    if (atRoot.filter(asked -> asked != head.folder().isAtRoot()).isPresent()) {
      throw TrifoldException.failed(
          ErrorCode.DELTA_AT_ROOT,
          "The Delta log is in "
              + head.folder().root().display()
              + ", and its readers would not follow it to another place.",
          Advice.of(Fix.reset(DeltaFolder.FORMAT), ", and sync again."));
    }
    TargetCommit shown = log.shown();
    // Its readers get an error, so it is not current until a sync has ended the restart.
    return Optional.of(
        head.isRestarting()
            ? new TargetCommit(
                shown.position(),
                shown.location(),
                shown.metadata(),
                true,
                shown.moved(),
                shown.withdrawnFor(),
                Optional.empty())
            : shown);
  }

  @Override
  public Write begin(Update update, Mode mode, Copier copier) {
    if (mode == Mode.TAG) {
      throw new IllegalArgumentException("Delta has no tags");
    }
    DeltaReaderLimits.check(update.state());
    if (log.head().version() < 0 && atRoot.orElse(false)) {
      requireRoomAtRoot();
      log.startAtRoot();
    }
    if (log.head().folder().isAtRoot()
        && update.state().ownFormats().contains(DeltaFolder.FORMAT)) {
      throw TrifoldException.unsupported(
          ErrorCode.DELTA_AT_ROOT,
          "The source's own engines would take a Delta log at its root for a partition, and fail.",
          Advice.of("Leave out ", Fix.key(DeltaFolder.AT_ROOT.key()), "."));
    }
    if (mode.trustsTarget() && log.head().sound().isRestarting()) {
      settle();
    }
    log.head().folder().place().claim().ifPresent(FolderClaim::take);
    return new DeltaWrite(log, choice, update, mode, copier);
  }

  private void requireRoomAtRoot() {
    if (log.head().folder().place().claim().isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "A Delta log cannot be both at the table's root and in an output.",
          "Choose one of them.");
    }
  }

  @Override
  public void settle() {
    log.confirm();
    upkeep.finish();
  }

  @Override
  public void maintain() {
    upkeep.maintain();
  }

  @Override
  public Intact checkFiles(boolean thorough) {
    return OwnFiles.check(log, thorough);
  }

  @Override
  public void withdraw(Optional<String> code) {
    if (log.head().isRestarting()) {
      settle();
    }
    log.head()
        .header()
        .filter(header -> !header.withdrawal().equals(code))
        .ifPresent(
            header ->
                log.commit(
                    header.with(header.history(), code.orElse("")),
                    code.isPresent() ? "WITHDRAW" : "RESUME"));
  }

  @Override
  public Optional<Eraser> eraser(Predicate<Location> isStored) {
    return log.head().header().filter(any -> log.head().fault().isEmpty()).map(any -> eraser);
  }

  @Override
  public Optional<CatalogEntry> catalogEntry() {
    return Optional.of(new CatalogEntry.DeltaTable());
  }

  @Override
  public List<Advice> warnings(TableState state) {
    return log
        .head()
        .header()
        .filter(header -> header.contents().layout().mapping() == DeltaLayout.Mapping.ID)
        .map(
            header ->
                Advice.of(
                    "The files hold a column under several names, so the Delta table goes by field ids. Spark and Trino read that, and delta-rs throws. For it, ",
                    Fix.syncWith("rewrite", "needed"),
                    "."))
        .stream()
        .toList();
  }
}
