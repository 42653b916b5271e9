package dev.trifold.hudi;

import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.TableProperties;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Location;
import java.util.Optional;

/** What the admins of both Hudi targets do alike. */
abstract class HudiFolderAdmin implements TargetAdmin {
  final HudiFolder hoodie;

  HudiFolderAdmin(HudiFolder hoodie) {
    this.hoodie = hoodie;
  }

  /** Reads a table that has its properties, and is not withdrawn. */
  abstract ReadBack readServed();

  @Override
  public final boolean exists() {
    return !hoodie.listRoot().names().isEmpty();
  }

  @Override
  public final Optional<Location> landmark() {
    return Optional.of(hoodie.paths().properties());
  }

  @Override
  public final ReadBack readBack() {
    TableProperties.requireServed(hoodie);
    return readServed();
  }
}
