package dev.trifold.delta.writer;

import dev.trifold.spi.TargetSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Tag;

@Tag("long")
class DeltaAtRootContractIT extends DeltaTargetContractTest {
  @Override
  protected TargetSettings settings() {
    return new TargetSettings(
        Map.of("delta_at_root", "on"),
        OptionalInt.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Duration.ZERO,
        false);
  }
}
