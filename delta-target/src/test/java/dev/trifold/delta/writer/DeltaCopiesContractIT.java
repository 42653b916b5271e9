package dev.trifold.delta.writer;

import java.util.Optional;
import dev.trifold.spi.Rewrite;
import dev.trifold.spi.TargetSettings;
class DeltaCopiesContractIT extends DeltaTargetContractTest {
  @Override
  protected TargetSettings settings() {
    return super.settings().rewriting(Optional.of(Rewrite.ALL));
  }
}
