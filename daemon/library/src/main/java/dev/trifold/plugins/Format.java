package dev.trifold.plugins;

import dev.trifold.delta.writer.DeltaTargetProvider;
import dev.trifold.hudi.HudiMirrorProvider;
import dev.trifold.hudi.HudiProvider;
import dev.trifold.iceberg.IcebergProvider;
import dev.trifold.spi.TargetProvider;

/** The built-in targets. The first is the default where a command takes only one. */
public enum Format {
  ICEBERG(new IcebergProvider()),
  HUDI(new HudiProvider()),
  HUDI_MIRROR(new HudiMirrorProvider()),
  DELTA(new DeltaTargetProvider());

  @SuppressWarnings("ImmutableEnumChecker") // A provider holds nothing.
  private final TargetProvider provider;

  Format(TargetProvider provider) {
    this.provider = provider;
  }

  public TargetProvider provider() {
    return provider;
  }

  public String label() {
    return provider().name();
  }
}
