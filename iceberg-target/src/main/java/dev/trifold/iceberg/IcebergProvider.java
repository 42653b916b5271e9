package dev.trifold.iceberg;

import dev.trifold.iceberg.folder.IcebergFolder;
import dev.trifold.iceberg.metadata.FormatVersion;
import dev.trifold.model.Detail;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The Iceberg target. See docs/reference/iceberg.md. */
public final class IcebergProvider implements TargetProvider {
  public static final String NAME = "iceberg";

  private static final Descriptor DESCRIPTOR =
      new Descriptor(
          NAME,
          "_iceberg",
          NAME,
          "snapshot",
          Detail.STATISTICS,
          Set.of(Trait.DEFAULT, Trait.MOVABLE),
          List.of(FormatVersion.CHOICE),
          Map.of());

  @Override
  public Descriptor descriptor() {
    return DESCRIPTOR;
  }

  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    return new IcebergTarget(folderOf(place, context), settings, context.clock());
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    return new IcebergAdmin(folderOf(place, context), context.clock());
  }

  private static IcebergFolder folderOf(TargetPlace place, SyncContext context) {
    return new IcebergFolder(
        place.folder(),
        place.claim(),
        context.storage(),
        context.ioExecutor(),
        context.thresholds());
  }
}
