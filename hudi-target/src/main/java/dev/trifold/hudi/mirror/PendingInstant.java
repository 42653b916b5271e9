package dev.trifold.hudi.mirror;

import static java.util.Objects.requireNonNull;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.Instants;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.spi.FolderClaim;
import dev.trifold.spi.Target;
import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The instant of a commit in the making, and the right to write files that bear it. Nothing is
 * written until it is first asked for. Safe for many threads.
 */
final class PendingInstant implements AutoCloseable {
  private final MirrorTimeline timeline;
  private final HudiFolder hoodie;
  private final Position position;
  private final Target.Mode mode;
  private final MirrorStep.Layout layout;
  private String instant = "";
  private @Nullable Intent intent;
  private int writesUnderWay;
  private boolean mayStillWrite;
  private boolean closed;

  PendingInstant(
      MirrorTimeline timeline, Position position, Target.Mode mode, MirrorStep.Layout layout) {
    this.layout = layout;
    this.timeline = timeline;
    this.hoodie = timeline.hoodie();
    this.position = position;
    this.mode = mode;
  }

  synchronized String get() {
    if (closed) {
      throw HudiErrors.lostRace();
    }
    if (instant.isEmpty()) {
      begin();
      MirrorHead base = timeline.head();
      instant =
          Reservations.reserve(
              hoodie, base.listing(), change(base), position.time(), closedIn(base));
      intent = new Intent(hoodie, base.number(), instant);
    }
    requireNonNull(intent).renewIfDue();
    return instant;
  }

  /** Runs a write of files that bear the instant. */
  <T> T writing(Supplier<T> write) {
    synchronized (this) {
      get();
      writesUnderWay++;
    }
    boolean ended = false;
    try {
      T result = write.get();
      ended = true;
      return result;
    } catch (TrifoldException e) {
      // A call that timed out or was cut short may take effect much later.
      ended = e.kind() != TrifoldException.Kind.TRANSIENT && !e.is(ErrorCode.INTERRUPTED);
      throw e;
    } finally {
      synchronized (this) {
        mayStillWrite |= !ended;
        writesUnderWay--;
        abandonIfIdle();
      }
    }
  }

  /** Makes the step that commits the instant. */
  void commit(MirrorStep step, byte[] content, List<Location> obsolete) {
    writing(
        () -> {
          List<Location> dead = new ArrayList<>(obsolete);
          synchronized (this) {
            dead.add(Reservations.fileOf(hoodie, instant));
            dead.add(requireNonNull(intent).file());
          }
          timeline.advance(step, content, dead);
          synchronized (this) {
            intent = null;
            closed = true;
          }
          return true;
        });
  }

  /** The reservation and the copies stay, for the next attempt. */
  @Override
  public synchronized void close() {
    closed = true;
    abandonIfIdle();
  }

  private void abandonIfIdle() {
    Intent held = intent;
    if (closed && held != null && writesUnderWay == 0 && !mayStillWrite) {
      intent = null;
      try {
        held.abandon();
      } catch (TrifoldException e) {
        // It expires by itself.
      }
    }
  }

  /** Before the first copy, records for which version the copies are made. */
  private void begin() {
    MirrorHead base = timeline.head();
    if (base.number() == 0) {
      timeline.place().claim().ifPresent(FolderClaim::take);
    }
    boolean begun =
        base.step()
            .filter(step -> step.contents().position().version() == position.version())
            .isPresent();
    if (base.damage().isEmpty() && base.committed().isEmpty() && !begun) {
      timeline.advance(
          new MirrorStep(
              base.number() + 1,
              MirrorStep.Kind.BEGIN,
              timeline.keep(),
              new MirrorStep.Contents(
                  position,
                  timeline.place().table().toString(),
                  "",
                  CopyIndex.Stored.EMPTY,
                  layout),
              MirrorStep.Marks.NONE,
              List.of()));
    }
  }

  /** Equal for two attempts only if they copy the same files, with the same rows. */
  private String change(MirrorHead base) {
    String from =
        base.damage().isPresent()
            ? "repair " + base.number()
            : base.committed().map(step -> step.newest().instant() + " " + mode).orElse("nothing");
    // The table's place decides which files count as inside it, and so their copies' names.
    Fingerprint to =
        Fingerprint.of(
            position.tableId()
                + " "
                + position.version()
                + " "
                + position.bookmark()
                + " "
                + timeline.place().table());
    return from
        + " to "
        + position.version()
        + " "
        + Long.toHexString(to.high())
        + Long.toHexString(to.low())
        + String.join(",", layout.partitions().columns());
  }

  /** On a damaged table, also every instant that a commit or a committed copy may have had. */
  private String closedIn(MirrorHead base) {
    var instants = new TreeSet<String>();
    instants.add(base.step().map(MirrorStep::marks).orElse(MirrorStep.Marks.NONE).closed());
    if (base.damage().isPresent()) {
      for (String name : base.listing().names()) {
        String used = Instants.leading(name);
        if (Instants.isTime(used) && !Instants.isInTheFuture(used, hoodie.clock().instant())) {
          instants.add(used.substring(0, Instants.LENGTH));
        }
      }
      timeline
          .folders()
          .forEach(
              folder ->
                  folder
                      .copies()
                      .map(BaseFileName::instant)
                      .filter(
                          used ->
                              Instants.isTime(used)
                                  && !base.listing().has(Reservations.fileOf(hoodie, used).name()))
                      .forEach(instants::add));
    }
    return instants.last();
  }
}
