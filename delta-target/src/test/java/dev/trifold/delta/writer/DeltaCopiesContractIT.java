package dev.trifold.delta.writer;

import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetSettings;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("long")
class DeltaCopiesContractIT extends DeltaTargetContractTest {
  @Override
  protected TargetSettings settings() {
    return super.settings().rewriting(Optional.of(Rewrite.ALL));
  }
}
