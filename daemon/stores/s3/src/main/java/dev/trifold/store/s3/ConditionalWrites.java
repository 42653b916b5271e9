package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.s3.S3Connection.Access;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/** Puts an object under a condition, and finds out what became of a put whose reply was lost. */
final class ConditionalWrites {
  private static final int MAX_CONFLICTS = 8;

  private final S3Connection s3;
  private final ObjectPuts uploads;
  private final Storage storage;
  private final ConditionProbe probe;
  private final Object[] locks = Stream.generate(Object::new).limit(64).toArray();

  ConditionalWrites(S3Connection s3, ObjectPuts uploads, Storage storage) {
    this.s3 = s3;
    this.uploads = uploads;
    this.storage = storage;
    this.probe = new ConditionProbe(s3, uploads, storage);
  }

  /** Returns whether the content was put. */
  boolean put(Location file, byte[] content, Condition condition) {
    if (s3.settings().singleWriter()) {
      return checkThenPut(file, content, condition);
    }
    probe.require(condition, file.parent());
    boolean mayHaveLanded = false;
    for (int conflicts = 0; ; conflicts++) {
      try {
        uploads.put(file, content, condition);
        return true;
      } catch (SdkException e) {
        // The SDK repeats a put whose reply was lost, and the repeat then fails on the first one.
        mayHaveLanded |= e.numAttempts() == null || e.numAttempts() > 1;
        int status = AwsCall.statusOf(e);
        if (Condition.isUnmet(e) && !mayHaveLanded) {
          return false;
        }
        if (status != 409) {
          return readBack(file, content, condition, e);
        }
        if (conflicts == MAX_CONFLICTS) {
          throw Access.WRITE.of(file).unavailable("other writes to it kept conflicting");
        }
        pause(conflicts);
      }
    }
  }

  private boolean readBack(Location file, byte[] content, Condition condition, SdkException e) {
    TrifoldException failure = s3.explain(Access.WRITE, file, e);
    boolean repeatWasRefused = Condition.isUnmet(e) || AwsCall.codeOf(e).equals("NoSuchUpload");
    if (failure.kind() != Kind.TRANSIENT && !repeatWasRefused) {
      throw failure;
    }
    Optional<StoredFile> stored = storage.stat(file);
    if (stored.isPresent() && holds(stored.get(), content)) {
      return true;
    }
    if (!condition.holdsFor(stored)) {
      return false;
    }
    // Nothing has changed yet, but the put may still be on its way.
    throw repeatWasRefused
        ? Access.WRITE.of(file).unavailable("the outcome of the write is unknown")
        : failure;
  }

  private boolean holds(StoredFile stored, byte[] content) {
    try {
      return stored.bytes() == content.length
          && Arrays.equals(storage.read(stored.location()), content);
    } catch (TrifoldException e) {
      throw e.kind() == Kind.NOT_FOUND
          ? Access.WRITE.of(stored.location()).unavailable("it was deleted during the write")
          : e;
    }
  }

  /** Right among this process's threads, and only among them. */
  private boolean checkThenPut(Location file, byte[] content, Condition condition) {
    synchronized (locks[Math.floorMod(file.hashCode(), locks.length)]) {
      boolean holds = condition.holdsFor(storage.stat(file));
      if (holds) {
        storage.write(file, content);
      }
      return holds;
    }
  }

  private static void pause(int conflicts) {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(10L << conflicts));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TrifoldException.failed(ErrorCode.INTERRUPTED, "The sync was stopped.", "Sync again.");
    }
  }
}
