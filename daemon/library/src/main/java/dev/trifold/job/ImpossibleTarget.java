package dev.trifold.job;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;

/** Stands in for a target that a kind of source cannot have, so that nothing touches its folder. */
record ImpossibleTarget(Descriptor descriptor, SourceProvider source) implements TargetProvider {
  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    throw refusal();
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    throw refusal();
  }

  private TrifoldException refusal() {
    return descriptor.readAs().equals(source.name())
        ? TrifoldException.unsupported(
            ErrorCode.TARGET_IMPOSSIBLE,
            "The table is a"
                + (source.title().matches("[AEIOU].*") ? "n " : " ")
                + source.title()
                + " table already.",
            "Read it as it is, or choose another target.")
        : TrifoldException.unsupported(
            ErrorCode.TARGET_IMPOSSIBLE,
            "Hudi's readers cannot find the files of this "
                + source.title()
                + " table where they lie.",
            Advice.of(
                "For copies that they can read, ", Fix.syncTo(Format.HUDI_MIRROR.label()), "."));
  }
}
