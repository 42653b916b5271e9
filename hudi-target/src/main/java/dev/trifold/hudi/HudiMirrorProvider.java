package dev.trifold.hudi;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.hudi.mirror.MirrorPartitions;
import dev.trifold.hudi.mirror.MirrorSchema;
import dev.trifold.model.Detail;
import dev.trifold.model.TableState;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The Hudi mirror: a plain copy-on-write table of copies. See docs/reference/hudi-mirror.md. */
public final class HudiMirrorProvider implements TargetProvider {
  public static final String NAME = "hudi-mirror";

  /** It asks for statistics, since bounds tell which calendar a file's ancient dates are in. */
  private static final Descriptor DESCRIPTOR =
      new Descriptor(
          NAME,
          "_hudi",
          "hudi",
          "instant",
          Detail.STATISTICS,
          Set.of(Trait.MOVABLE),
          List.of(MirrorPartitions.CHOICE),
          Map.of());

  @Override
  public Descriptor descriptor() {
    return DESCRIPTOR;
  }

  @Override
  public TableState shown(TableState state, boolean partitioned) {
    return MirrorSchema.shown(state, partitioned);
  }

  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    return new MirrorTarget(folderOf(place, context), place, settings);
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    return new MirrorAdmin(folderOf(place, context), place);
  }

  private static HudiFolder folderOf(TargetPlace place, SyncContext context) {
    return new HudiFolder(
        new HudiPaths(place.folder(), place.folder().resolve(".hoodie")),
        context.storage(),
        context.ioExecutor(),
        context.clock(),
        context.thresholds());
  }
}
