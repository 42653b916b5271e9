package dev.trifold.conformance.faults;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.parquet.ParquetFiles;
import dev.trifold.parquet.SharedFooters;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.sync.UnreadableFiles;
import dev.trifold.testing.Given;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One machine that syncs the table again and again, and whose every storage call may fail. */
final class Syncer implements InterceptedStorage.Interceptor {
  private static final ErrorCode INJECTED = ErrorCode.STORAGE_ERROR;
  private static final Set<String> OF_A_CLEANED_LOG =
      Set.of("log_damaged", "file_missing", "version_unavailable");

  /** Unwinds a process that is dead. */
  private static final class Crash extends Error {
    private static final long serialVersionUID = 1;

    Crash() {
      super("crashed", null, false, false);
    }
  }

  private final String name;
  private final World world;
  private final SyncContext context;
  private final boolean staysWarm;
  private final Turns turns = new Turns();
  private Optional<TargetSync> process = Optional.empty();
  private boolean crashed;
  private boolean calm;
  private long wakesAt;

  Syncer(String name, World world, UnaryOperator<Storage> store) {
    this.name = name;
    this.world = world;
    this.staysWarm = world.random.nextBoolean();
    Duration skew =
        Duration.ofSeconds(world.scenario.skewedClocks() ? world.random.nextInt(120) - 60 : 0);
    this.context =
        new SyncContext(
            uploadingWhole(new InterceptedStorage(store.apply(world.storage), this)),
            ParallelCalls.NONE,
            Clock.offset(world.clock, skew),
            world.thresholds);
  }

  /**
   * Makes a streamed file's bytes before the write, which may then land after its process is gone.
   */
  private static Storage uploadingWhole(Storage storage) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("stream")) {
            storage.write((Location) arguments[0], ((Storage.Content) arguments[1]).toArray());
            return null;
          }
          if (method.getName().equals("createIfAbsent")
              && arguments[1] instanceof Storage.Content content) {
            return storage.createIfAbsent((Location) arguments[0], content.toArray());
          }
          try {
            return method.isDefault()
                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                : method.invoke(storage, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, handler);
  }

  boolean isAsleep() {
    return turns.isPaused() && world.step() < wakesAt;
  }

  /** Goes on with a paused sync or starts one, until it pauses or ends. */
  void takeTurn(Executor threads) {
    if (turns.isPaused()) {
      turns.resume();
    } else {
      boolean full = world.random.nextInt(world.scenario.fullOdds()) == 0;
      turns.start(threads, () -> sync(full));
    }
  }

  /** Ends the faults, and lets a paused sync run to its end. */
  void calmDown() {
    calm = true;
    if (turns.isPaused()) {
      turns.resume();
    }
  }

  /** Empty if the process crashed. */
  Optional<SyncResult> sync(boolean full) {
    if (crashed || !staysWarm || process.isEmpty()) {
      process = Optional.of(open());
      crashed = false;
    }
    world.note(name, full ? "sync --full" : "sync", staysWarm ? "warm" : "cold");
    long head = world.writer.head().version();
    int cleanUps = world.writer.cleanUps();
    // Once the log is cleaned, a table that was replaced looks like one that was made again.
    boolean mayStartOver = world.scenario.cleansLog();
    try {
      SyncResult result =
          process
              .get()
              .run(
                  Given.options(full, OptionalLong.empty(), mayStartOver, true, Progress.NONE)
                      .withdrawingAfter(Optional.of(Duration.ZERO).filter(lag -> world.withdraws)));
      if (!crashed) {
        judge(result, head, cleanUps < world.writer.cleanUps());
        return Optional.of(result);
      }
    } catch (Crash e) {
      // The next sync is a new process.
    } catch (RuntimeException | Error e) {
      world.violate(e);
    }
    return Optional.empty();
  }

  /**
   * Not by a job, which would give a Delta table no Delta target. A target cannot tell its source's
   * format.
   */
  private TargetSync open() {
    Location table = world.writer.location();
    TargetSettings settings = world.scenario.settings().rewriting(world.subject.rewrite);
    return new TargetSync(
        new DeltaProvider().open(table, context),
        new ParquetFiles(context, SharedFooters.NONE),
        TargetRef.in(table, world.format.provider(), settings, context),
        List.of());
  }

  /** A sync may fail for a cause that it met, but must not report damage or a false success. */
  private void judge(SyncResult result, long headAtStart, boolean logWasCleaned) {
    world.note(
        name,
        result.status() + " at " + result.version(),
        result.error().map(Throwable::getMessage).orElse("") + " " + result.warnings());
    if (world.readers.getAnError()) {
      world.note(name, "WITHDRAWN", "");
    }
    // An erasure takes files from a withdrawn target.
    if (world.writer.vacuumed().isEmpty()
        && result.warnings().stream().anyMatch(warning -> warning.contains("written again"))) {
      throw new AssertionError("the sync repaired what was sound: " + result.warnings());
    }
    if (result.error().isPresent()) {
      String code = result.error().get().code();
      boolean expected =
          code.equals(INJECTED.label())
              || code.equals("conflict")
              || (code.equals("hudi_deletion_vectors") && world.scenario.vectors())
              || (code.equals("unknown_feature") && world.withdraws)
              || (UnreadableFiles.mayCause(code) && logWasCleaned)
              || (OF_A_CLEANED_LOG.contains(code) && logWasCleaned);
      if (!expected) {
        throw new AssertionError("the sync failed with " + code, result.error().get());
      }
    } else if (result.version().orElseThrow() < headAtStart
        || (!world.readers.getAnError()
            && world.readers.check() < result.version().orElseThrow())) {
      throw new AssertionError(
          "the sync began at head "
              + headAtStart
              + " and reports "
              + result.version()
              + ", while readers see "
              + world.readers.check());
    }
  }

  @Override
  public <T> T around(Call call, Collection<Location> locations, Supplier<T> proceed) {
    Location folder = Folders.of(world.writer.location(), world.format);
    if (call.mutates()
        && locations.stream()
            .anyMatch(file -> !file.equals(folder) && file.relativeTo(folder).isEmpty())) {
      world.violate(new AssertionError(call + " outside the target's folder: " + locations));
    }
    if (call == Call.DELETE && locations.size() > 1 && !calm && world.random.nextInt(3) == 0) {
      deleteSomeFirst(locations);
    }
    return meetFault(call, locations, proceed);
  }

  /** A batch of deletes is not atomic, and has no order. */
  private void deleteSomeFirst(Collection<Location> files) {
    List<Location> some =
        files.stream()
            .flatMap(file -> world.storage.stat(file).stream())
            // Tags count the writes, so unlike names they sort alike in every run.
            .sorted(Comparator.comparing(StoredFile::tag))
            .map(StoredFile::location)
            .filter(file -> world.random.nextBoolean())
            .toList();
    meetFault(
        Call.DELETE,
        some,
        () -> {
          world.storage.delete(some);
          return true;
        });
  }

  private <T> T meetFault(Call call, Collection<Location> files, Supplier<T> proceed) {
    requireAlive();
    Supplier<T> effect = call.mutates() ? () -> world.change(name, call, files, proceed) : proceed;
    Fault fault = calm ? Fault.NONE : world.scenario.faultFor(call, world.random);
    if (fault == Fault.NONE) {
      return effect.get();
    }
    world.note(name, fault + " at " + call, files.stream().map(Location::name).toList().toString());
    if (fault == Fault.PAUSE || fault == Fault.CRASH) {
      crashed = fault == Fault.CRASH;
      if (!crashed) {
        wakesAt = world.laterStep();
        turns.pause();
        world.note(name, "wakes", "");
      }
      requireAlive();
      return effect.get();
    }
    if (call.mutates() && fault == Fault.ERROR_AFTER) {
      effect.get();
    } else if (call.mutates() && fault == Fault.LATE_EFFECT) {
      world.delay(effect::get);
    }
    throw new TrifoldException(
        TrifoldException.Kind.TRANSIENT, INJECTED, "The store failed.", "Sync again.");
  }

  private void requireAlive() {
    crashed |= world.violation().isPresent();
    if (crashed) {
      throw new Crash();
    }
  }
}
