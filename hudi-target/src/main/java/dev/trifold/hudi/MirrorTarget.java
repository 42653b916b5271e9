package dev.trifold.hudi;

import dev.trifold.error.Advice;
import dev.trifold.error.Fix;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.hudi.limits.PartitionFolders;
import dev.trifold.hudi.mirror.CopyExpiry;
import dev.trifold.hudi.mirror.MirrorEraser;
import dev.trifold.hudi.mirror.MirrorPartitions;
import dev.trifold.hudi.mirror.MirrorSchema;
import dev.trifold.hudi.mirror.MirrorStep;
import dev.trifold.hudi.mirror.MirrorTimeline;
import dev.trifold.hudi.mirror.MirrorWrite;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Copying;
import dev.trifold.spi.Eraser;
import dev.trifold.spi.Erasing;
import dev.trifold.spi.Explaining;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.SelfChecking;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Withdrawable;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Commits to the Hudi mirror. */
final class MirrorTarget
    implements Target, Copying, Erasing, Explaining, Publishable, SelfChecking, Withdrawable {
  private final HudiFolder hoodie;
  private final TargetPlace place;
  private final TargetSettings settings;
  private final MirrorTimeline timeline;

  MirrorTarget(HudiFolder hoodie, TargetPlace place, TargetSettings settings) {
    this.hoodie = hoodie;
    this.place = place;
    this.settings = settings;
    this.timeline = new MirrorTimeline(hoodie, place, settings);
  }

  /** After a move, a file that the log names by its full path is no longer inside the table. */
  @Override
  public Optional<TargetCommit> current() {
    return timeline
        .reread()
        .map(MirrorStep::contents)
        .map(
            held ->
                new TargetCommit(
                    held.position(),
                    place.folder(),
                    place.folder(),
                    !held.table().equals(place.table().toString())
                        || held.layout().wantsPartitions() != timeline.wantsPartitions(),
                    false,
                    timeline.withdrawnFor(),
                    Optional.empty()));
  }

  @Override
  public Intact checkFiles(boolean thorough) {
    return timeline.checkFiles(thorough);
  }

  @Override
  public Write begin(Update update, Mode mode, Copier copier) {
    return new MirrorWrite(timeline, update, mode, copier);
  }

  @Override
  public List<Advice> warnings(TableState state) {
    List<Advice> warnings =
        new ArrayList<>(Advice.each(new MirrorSchema(state.schema()).warnings()));
    if (timeline
        .head()
        .committed()
        .filter(step -> Instants.isInTheFuture(step.marks().closed(), hoodie.clock().instant()))
        .isPresent()) {
      warnings.add(
          Advice.of(
              "The mirror's newest instant lies in the future, so time travel to the present fails or gives old rows."
                  + " Instants cannot go back: ",
              Fix.reset("hudi-mirror"),
              ", and sync again."));
    }
    if (!state.partitionBy().isEmpty()
        && timeline
            .head()
            .committed()
            .filter(step -> step.partitions().isFlat() && timeline.wantsPartitions())
            .isPresent()) {
      warnings.add(
          Advice.of(
              "The mirror has no partitions, so a filter opens every file. A reader would misread the folder of a null or odd value, of a time, fraction or binary column, or of an earlier partition column."));
    }
    return warnings;
  }

  @Override
  public void withdraw(Optional<String> code) {
    TableProperties.withdraw(hoodie, code);
  }

  @Override
  public Optional<Eraser> eraser(Predicate<Location> isStored) {
    return Optional.of(new MirrorEraser(timeline));
  }

  @Override
  public void settle() {
    timeline.settle();
  }

  /** A commit can be archived only after its copies, so {@link #expireCopies} does both. */
  @Override
  public void maintain() {}

  @Override
  public Optional<Instant> expireCopies(Supplier<Duration> fileRetention) {
    return CopyExpiry.run(timeline, settings, fileRetention.get());
  }

  @Override
  public OptionalLong begunVersion() {
    return timeline.head().step().stream()
        .filter(step -> step.kind() == MirrorStep.Kind.BEGIN)
        .mapToLong(step -> step.contents().position().version())
        .findAny();
  }

  @Override
  public Optional<CatalogEntry> catalogEntry() {
    MirrorPartitions partitions = timeline.head().step().orElseThrow().partitions();
    return Optional.of(
        new CatalogEntry.HudiTable(
            !partitions.isFlat(),
            () ->
                partitions.isFlat()
                    ? List.of()
                    : timeline.folders().of(partitions).stream()
                        .map(
                            folder ->
                                new CatalogEntry.Partition(
                                    folder, PartitionFolders.textsIn(folder)))
                        .toList()));
  }

  @Override
  public OptionalInt commitsKept() {
    return OptionalInt.of(timeline.keep());
  }
}
