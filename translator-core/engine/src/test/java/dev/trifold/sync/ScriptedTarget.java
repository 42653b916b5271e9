package dev.trifold.sync;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Hazard;
import dev.trifold.model.Position;
import dev.trifold.model.Update;
import dev.trifold.spi.CatalogEntry;
import dev.trifold.spi.Copier;
import dev.trifold.spi.Publishable;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Write;
import dev.trifold.storage.Location;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A target in memory that notes each step it is asked for, and fails those that it is told to. */
final class ScriptedTarget implements TargetProvider {
  private final List<String> steps = new ArrayList<>();
  private final Map<String, Deque<Runnable>> script = new HashMap<>();
  private Optional<TargetCommit> newest = Optional.empty();
  private Set<Location> files = Set.of();

  /**
   * Runs an action, which may throw, the next time that a step comes up. The steps are {@code
   * current}, {@code settle}, {@code maintain}, a commit such as {@code incremental 3}, and its
   * {@code reply 3}.
   */
  void before(String step, Runnable action) {
    script.computeIfAbsent(step, key -> new ArrayDeque<>()).add(action);
  }

  void fail(String step, int times, RuntimeException error) {
    for (int i = 0; i < times; i++) {
      before(
          step,
          () -> {
            throw error;
          });
    }
  }

  /** Notes a step, and does what the script has for it. Catalogs add theirs here too. */
  void step(String step) {
    steps.add(step);
    act(step);
  }

  /** The steps since the last call, those that failed included. */
  List<String> takeSteps() {
    List<String> taken = List.copyOf(steps);
    steps.clear();
    return taken;
  }

  Set<Location> files() {
    return files;
  }

  void markOutdated() {
    newest =
        newest.map(
            held -> new TargetCommit(held.position(), held.location(), held.metadata(), true));
  }

  @Override
  public Descriptor descriptor() {
    return new Descriptor(
        "scripted",
        "_scripted",
        "scripted",
        "commit",
        Detail.FILES,
        Set.of(Trait.DEFAULT),
        List.of(),
        Map.of());
  }

  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    return new Instance(place.folder());
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    throw new AssertionError("A sync needs no TargetAdmin.");
  }

  private void act(String step) {
    Optional.ofNullable(script.get(step)).map(Deque::poll).ifPresent(Runnable::run);
  }

  private final class Instance implements Target, Publishable {
    private final Location folder;
    private Optional<TargetCommit> base = Optional.empty();

    Instance(Location folder) {
      this.folder = folder;
    }

    @Override
    public Optional<TargetCommit> current() {
      base = newest;
      step("current");
      return base;
    }

    @Override
    public Write begin(Update update, Mode mode, Copier copier) {
      Set<Location> live = new HashSet<>(mode == Mode.INCREMENTAL ? files : Set.of());
      long version = update.state().version();
      return new Write() {
        private long added;
        private long removed;

        @Override
        public void accept(List<FileChange> batch) {
          for (FileChange change : batch) {
            if (change instanceof FileChange.Added add
                && add.file().hazards().stream()
                    .anyMatch(hazard -> hazard.kind() == Hazard.Kind.MILLISECONDS)) {
              throw TrifoldException.unsupported(
                  ErrorCode.TIMESTAMP_UNIT, "Readers misread a file.", "");
            }
            if (change instanceof FileChange.Added add && live.add(add.file().location())) {
              added++;
            } else if (change instanceof FileChange.Removed gone && live.remove(gone.location())) {
              removed++;
            }
          }
        }

        @Override
        public Committed commit(Position position) {
          step(mode.name().toLowerCase(Locale.ROOT) + " " + version);
          requireNewest();
          Location metadata = folder.resolve("v" + version);
          newest = Optional.of(new TargetCommit(position, folder, metadata, false));
          files = live;
          act("reply " + version);
          base = newest;
          return new Committed(base.orElseThrow(), added, removed, List.of());
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void settle() {
      step("settle");
      requireNewest();
    }

    @Override
    public void maintain() {
      step("maintain");
    }

    @Override
    public Optional<CatalogEntry> catalogEntry() {
      return base.map(held -> new CatalogEntry.IcebergTable(held.metadata(), ""));
    }

    private void requireNewest() {
      if (!base.equals(newest)) {
        throw TrifoldException.conflict("Another sync committed first.");
      }
    }
  }
}
