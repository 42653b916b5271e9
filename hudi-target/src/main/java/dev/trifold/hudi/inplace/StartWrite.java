package dev.trifold.hudi.inplace;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiFolder.Listing;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.format.Instants;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Update;
import dev.trifold.spi.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * A whole version into an empty folder, or over a damaged table. A damaged table loses its {@code
 * hoodie.properties} for the moment, so that readers get an error and never a mix of old and new.
 */
public final class StartWrite implements Write {
  private final Timeline timeline;
  private final TimelineHead base;

  private final List<String> discard = new ArrayList<>();
  private final PendingCommit pending;
  private final SliceWriter slice;
  private long added;

  public StartWrite(
      HudiFolder hoodie, Timeline timeline, TimelineHead base, Update update, String schema) {
    TableState state = update.state();
    this.timeline = timeline;
    this.base = base;

    String instant = Instants.next(state.position().time(), "");
    String lastSlice = "";
    if (base.damage().isPresent()) {
      Listing root = timeline.listIfNewest(base);
      instant = instantAfter(root, state.position().time());
      lastSlice = lastSlice(hoodie);
      listDiscards(root, instant);
    }
    this.pending = new PendingCommit(hoodie, update, schema, instant);
    this.slice = new SliceWriter(hoodie, base, lastSlice);
  }

  @Override
  public void accept(List<FileChange> batch) {
    for (FileChange change : batch) {
      if (change instanceof FileChange.Added addition) {
        // Nobody reads the table before its commit is there.
        slice.add(pending.admit(addition.file()).archived());
        added++;
      }
    }
  }

  @Override
  public Committed commit(Position position) {
    pending.finishAt(position);
    PendingCommit.Encoded encoded = pending.encode();
    var step =
        new Step(
            base.number() + 1,
            Step.Kind.START,
            pending.position(),
            pending.partitioning(),
            timeline.keep(base),
            pending.instant(),
            List.of(encoded.commit),
            1,
            Optional.empty(),
            slice.finish("", pending.instant(), !pending.partitioning().isEmpty()),
            Optional.empty(),
            discard);
    timeline.advance(base, step, List.of(encoded.content), slice);
    return pending.committed(added);
  }

  @Override
  public void close() {
    slice.close();
  }

  /** After all of our instants. Another writer's do not count, since its clock is not Delta's. */
  private String instantAfter(Listing root, Instant time) {
    String last = base.step().map(step -> step.newest().instant()).orElse("");
    for (String name : root.names()) {
      String instant = Instants.leading(name);
      boolean mayBeOurs = name.endsWith(HudiPaths.COMMIT) && base.step().isEmpty();
      if (mayBeOurs && Instants.isTime(instant) && instant.compareTo(last) > 0) {
        last = instant;
      }
    }
    String instant = Instants.next(time, last);
    while (root.has(instant + HudiPaths.COMMIT) || root.has(instant + HudiPaths.CLEAN)) {
      instant = Instants.next(time, instant);
    }
    return instant;
  }

  /** Lists what the clean-up would not take for an old file of ours, the properties first. */
  private void listDiscards(Listing root, String newInstant) {
    for (String name : root.names()) {
      String instant = Instants.leading(name);
      boolean cleaned =
          (name.endsWith(HudiPaths.COMMIT) || name.endsWith(HudiPaths.CLEAN))
              && instant.compareTo(newInstant) < 0;
      // With their backup, and the checksum file by which Hadoop would reject the new ones.
      if (name.contains(HudiPaths.PROPERTIES)) {
        discard.add(0, name);
      } else if (instant.isEmpty() ? name.equals("timeline") : !cleaned) {
        discard.add(name);
      }
    }
  }

  private String lastSlice(HudiFolder hoodie) {
    NavigableSet<String> slices = new TreeSet<>();
    base.step().ifPresent(step -> slices.add(step.slice().id()));
    for (String name : hoodie.list(hoodie.paths().files()).names()) {
      slices.add(HudiPaths.sliceOf(name));
    }
    for (String name : hoodie.list(hoodie.paths().metadataTimeline()).names()) {
      slices.add(Instants.leading(name));
    }
    slices.removeIf(slice -> !Instants.isTime(slice));
    return slices.isEmpty() ? "" : slices.last();
  }
}
