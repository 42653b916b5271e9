package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.s3.S3Connection.Access;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Finds out whether a store honours a condition, once for each bucket, by putting an empty object
 * until the store refuses. That takes two puts and a delete for If-None-Match, and one put for
 * If-Match. The object lies beside the file about to be written, so inside a target's own folder.
 */
final class ConditionProbe {
  /** Always the same, so that the next probe removes what a crash left. */
  static final String NAME = ".trifold-probe";

  /** More than two, since each process that probes at the same time deletes the object once. */
  private static final int MAX_PUTS = 8;

  private static final Condition NO_SUCH_TAG = Condition.tagged("0".repeat(32));

  private final S3Connection s3;
  private final ObjectPuts uploads;
  private final Storage storage;
  private final Map<String, Boolean> honoured = new ConcurrentHashMap<>();

  ConditionProbe(S3Connection s3, ObjectPuts uploads, Storage storage) {
    this.s3 = s3;
    this.uploads = uploads;
    this.storage = storage;
  }

  void require(Condition condition, Location folder) {
    Condition mustFail = condition.ifMatch() == null ? Condition.ABSENT : NO_SUCH_TAG;
    if (!honoured.computeIfAbsent(
        folder.authority() + " " + condition.header(),
        unknown -> probe(folder.resolve(NAME), mustFail))) {
      throw TrifoldException.failed(
          ErrorCode.CONDITIONAL_WRITES_IGNORED,
          "The store of s3://"
              + folder.authority()
              + " does not honour "
              + condition.header()
              + ", so two syncs at once could overwrite each other's commits.",
          "Upgrade the store; or, if only one process ever syncs these tables, say so with"
              + " --s3-single-writer.");
    }
  }

  private boolean probe(Location object, Condition mustFail) {
    int accepted = 0;
    boolean refused = false;
    while (!refused && accepted < MAX_PUTS) {
      try {
        uploads.put(object, new byte[0], mustFail);
        accepted++;
      } catch (SdkException e) {
        if (AwsCall.statusOf(e) == 501) {
          return false;
        }
        if (!Condition.isUnmet(e) && AwsCall.statusOf(e) != 409) {
          throw s3.explain(Access.WRITE, object.parent(), e);
        }
        refused = true;
      }
    }
    if (accepted > 0 || mustFail.ifMatch() == null) {
      storage.delete(List.of(object));
    }
    return refused;
  }
}
