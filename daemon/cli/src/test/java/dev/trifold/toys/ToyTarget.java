package dev.trifold.toys;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import dev.trifold.model.Update;
import dev.trifold.spi.Copier;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Withdrawable;
import dev.trifold.spi.Write;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A third format, which commits by putting the next {@link ToyListing} if it is absent. */
final class ToyTarget implements Target, Withdrawable {
  /** What a process is given to know the format. */
  static final class Provider implements TargetProvider {
    @Override
    public Descriptor descriptor() {
      return new Descriptor(
          "toy",
          "_toy",
          "toy",
          "listing",
          Detail.FILES,
          Set.of(Trait.DEFAULT),
          List.of(),
          Map.of());
    }

    @Override
    public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
      return new ToyTarget(new ToyFolder(context.storage(), place.folder()));
    }

    @Override
    public TargetAdmin admin(TargetPlace place, SyncContext context) {
      return new ToyFolder(context.storage(), place.folder());
    }
  }

  private static final int LISTINGS_KEPT = 5;
  private static final Set<Type> TYPES = Set.of(Type.Simple.LONG, Type.Simple.STRING);

  private final ToyFolder folder;
  private long base;
  private Map<String, ToyListing.Item> baseFiles = Map.of();

  private ToyTarget(ToyFolder folder) {
    this.folder = folder;
  }

  @Override
  public Optional<TargetCommit> current() {
    base = folder.newest();
    return base == 0 ? Optional.empty() : Optional.of(pin(folder.read(base)));
  }

  @Override
  public Write begin(Update update, Mode mode, Copier copier) {
    for (Field field : update.state().schema().fields()) {
      if (!TYPES.contains(field.type())) {
        throw TrifoldException.unsupported(
            ErrorCode.UNSUPPORTED_TYPE, "A toy cannot hold " + field.name() + ".", "Drop it.");
      }
    }
    return new ToyWrite(update.state(), mode, mode == Mode.INCREMENTAL ? baseFiles : Map.of());
  }

  /** A toy has no readers to fail. */
  @Override
  public void withdraw(Optional<String> code) {}

  @Override
  public void settle() {
    if (folder.newest() != base) {
      throw TrifoldException.conflict("There is a newer listing.");
    }
  }

  @Override
  public void maintain() {
    deleteUpTo(base - LISTINGS_KEPT);
  }

  private void deleteUpTo(long last) {
    folder
        .storage()
        .delete(
            folder.numbers().stream().filter(number -> number <= last).map(folder::file).toList());
  }

  private TargetCommit pin(ToyListing listing) {
    baseFiles = listing.files();
    return new TargetCommit(listing.position(), folder.folder(), folder.file(base), false);
  }

  private final class ToyWrite implements Write {
    private final TableState state;
    private final Mode mode;
    private final Map<String, ToyListing.Item> files;
    private long added;
    private long removed;

    ToyWrite(TableState state, Mode mode, Map<String, ToyListing.Item> files) {
      this.mode = mode;
      this.state = state;
      this.files = new LinkedHashMap<>(files);
    }

    @Override
    public void accept(List<FileChange> batch) {
      for (FileChange change : batch) {
        if (change instanceof FileChange.Added add) {
          files.put(add.file().location().toString(), itemOf(add.file()));
          added++;
        } else if (change instanceof FileChange.Removed gone) {
          ToyListing.Item held = files.get(gone.location().toString());
          if (held != null && held.vectorId().equals(gone.vectorId().orElse(""))) {
            files.remove(gone.location().toString());
            removed++;
          }
        }
      }
    }

    @Override
    public Committed commit(Position position) {
      ToyListing listing = ToyListing.of(state, position, files);
      if (!folder.create(base + 1, listing)) {
        throw TrifoldException.conflict("Another sync wrote the next listing.");
      }
      base++;
      if (mode == Mode.REPAIR) {
        deleteUpTo(base - 1);
      }
      return new Committed(pin(listing), added, removed, List.of());
    }

    @Override
    public void close() {}
  }

  private static ToyListing.Item itemOf(DataFile file) {
    List<Long> deleted = new ArrayList<>();
    file.deletionVector()
        .ifPresent(vector -> vector.positions().forEachRemaining((long row) -> deleted.add(row)));
    String vectorId = file.deletionVector().map(DeletionVector::id).orElse("");
    return new ToyListing.Item(file.bytes(), file.partition(), vectorId, deleted);
  }
}
