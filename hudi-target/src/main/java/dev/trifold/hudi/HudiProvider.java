package dev.trifold.hudi;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiPaths;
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

/**
 * The Hudi target: a copy-on-write table of version 6 over Delta's own folder. See
 * docs/reference/hudi.md.
 */
public final class HudiProvider implements TargetProvider {
  public static final String NAME = "hudi";

  private static final Descriptor DESCRIPTOR =
      new Descriptor(
          NAME,
          ".hoodie",
          NAME,
          "instant",
          Detail.FILES,
          Set.of(Trait.DEFAULT, Trait.DELTA_ONLY),
          List.of(),
          Map.of("hoodie.metadata.enable", "true"));

  @Override
  public Descriptor descriptor() {
    return DESCRIPTOR;
  }

  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    return new HudiTarget(folderOf(place, context), settings);
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    return new HudiAdmin(folderOf(place, context));
  }

  private static HudiFolder folderOf(TargetPlace place, SyncContext context) {
    return new HudiFolder(
        new HudiPaths(place.table(), place.folder()),
        context.storage(),
        context.ioExecutor(),
        context.clock(),
        context.thresholds());
  }
}
