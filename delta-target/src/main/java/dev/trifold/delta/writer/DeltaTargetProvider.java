package dev.trifold.delta.writer;

import dev.trifold.delta.log.LogListing;
import dev.trifold.model.Detail;
import dev.trifold.model.TableState;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The Delta target. See docs/reference/delta.md. */
public final class DeltaTargetProvider implements TargetProvider {
  public static final String NAME = DeltaFolder.FORMAT;

  private static final Descriptor DESCRIPTOR =
      new Descriptor(
          NAME,
          "_delta",
          NAME,
          "version",
          Detail.STATISTICS,
          Set.of(Trait.DEFAULT, Trait.MOVABLE),
          List.of(DeltaFolder.AT_ROOT),
          Map.of());

  @Override
  public Descriptor descriptor() {
    return DESCRIPTOR;
  }

  @Override
  public Optional<Location> otherFolderIn(Location table) {
    return Optional.of(LogListing.folderOf(table));
  }

  @Override
  public TableState shown(TableState state, boolean partitioned) {
    return partitioned
        ? state
        : new TableState(
            state.position(),
            state.schema(),
            List.of(),
            state.hiddenColumns(),
            state.description(),
            state.fileRetention(),
            state.ownFormats(),
            state.mappedById());
  }

  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    return new DeltaTarget(new DeltaHeadReader(place, context), settings);
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    return new DeltaAdmin(new DeltaHeadReader(place, context));
  }
}
