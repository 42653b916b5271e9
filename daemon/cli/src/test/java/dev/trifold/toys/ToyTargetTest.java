package dev.trifold.toys;

import dev.trifold.spi.TargetContract;
import dev.trifold.spi.TargetProvider;

class ToyTargetTest extends TargetContract {
  @Override
  protected TargetProvider provider() {
    return new ToyTarget.Provider();
  }
}
