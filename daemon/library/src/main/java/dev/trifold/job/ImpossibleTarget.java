package dev.trifold.job;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Update;
import dev.trifold.plugins.Format;
import dev.trifold.spi.Copier;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.SourceProvider;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.Target;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.spi.TargetCommit;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import dev.trifold.spi.Write;
import java.util.List;
import java.util.Optional;

/** Stands in for a target that a kind of source cannot have, so that nothing touches its folder. */
record ImpossibleTarget(Descriptor descriptor, SourceProvider source)
    implements TargetProvider, Target, TargetAdmin {
  @Override
  public Target open(TargetPlace place, TargetSettings settings, SyncContext context) {
    return this;
  }

  @Override
  public TargetAdmin admin(TargetPlace place, SyncContext context) {
    return this;
  }

  @Override
  public boolean exists() {
    return false;
  }

  @Override
  public Optional<TargetCommit> current() {
    throw refusal();
  }

  @Override
  public Write begin(Update update, Mode mode, Copier copier) {
    throw refusal();
  }

  @Override
  public void settle() {
    throw refusal();
  }

  @Override
  public void maintain() {
    throw refusal();
  }

  @Override
  public List<Kept> history() {
    throw refusal();
  }

  @Override
  public ReadBack readBack() {
    throw refusal();
  }

  @Override
  public boolean reset() {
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
