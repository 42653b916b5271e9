package dev.trifold.delta.writer;

import dev.trifold.spi.TargetContract;
import dev.trifold.spi.TargetProvider;

class DeltaTargetContractTest extends TargetContract {
  @Override
  protected TargetProvider provider() {
    return new DeltaTargetProvider();
  }
}
