package dev.trifold.storage;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Denies one chosen write, so that a test can fail each write of a sync in turn. */
public final class DeniedWrite implements InterceptedStorage.Interceptor {
  private final AtomicInteger writesBefore = new AtomicInteger(-1);
  private final Storage storage;

  public DeniedWrite(Storage real) {
    storage = new InterceptedStorage(real, this);
  }

  /** The storage to hand to the code under test. */
  public Storage storage() {
    return storage;
  }

  /** Lets so many writes pass, and denies the next. */
  public void comesAfter(int writes) {
    writesBefore.set(writes);
  }

  /** Whether the chosen write has not come yet. */
  public boolean isPending() {
    return writesBefore.get() >= 0;
  }

  @Override
  public <T> T around(
      InterceptedStorage.Call call, Collection<Location> files, Supplier<T> proceed) {
    if (call.mutates() && writesBefore.getAndDecrement() == 0) {
      throw TrifoldException.failed(ErrorCode.ACCESS_DENIED, "Denied.", "");
    }
    return proceed.get();
  }
}
