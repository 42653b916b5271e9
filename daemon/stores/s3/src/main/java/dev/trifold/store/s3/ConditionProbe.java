package dev.trifold.store.s3;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.store.objects.ObjectBody;
import dev.trifold.store.objects.ObjectClient.Precondition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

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

  private static final Precondition NO_SUCH_TAG = new Precondition.Tagged("0".repeat(32));

  /** One put, which gives false if the store refuses it for its condition. */
  interface Put {
    boolean send(Location file, ObjectBody body, Precondition precondition);
  }

  private final Put put;
  private final Consumer<List<Location>> delete;
  private final Map<String, Boolean> honoured = new ConcurrentHashMap<>();

  ConditionProbe(Put put, Consumer<List<Location>> delete) {
    this.put = put;
    this.delete = delete;
  }

  void require(Precondition condition, Location folder) {
    Precondition mustFail = condition instanceof Precondition.Absent ? condition : NO_SUCH_TAG;
    if (!honoured.computeIfAbsent(
        folder.authority() + " " + headerOf(condition),
        unknown -> probe(folder.resolve(NAME), mustFail))) {
      throw ignored(condition, folder);
    }
  }

  static TrifoldException ignored(Precondition condition, Location place) {
    return TrifoldException.failed(
        ErrorCode.CONDITIONAL_WRITES_IGNORED,
        "The store of s3://%s does not honour %s, so two syncs at once could overwrite each other's commits."
            .formatted(place.authority(), headerOf(condition)),
        Advice.of(
            "Upgrade the store; or, if only one process ever syncs these tables, say so with ",
            Fix.key("s3.single_writer"),
            "."));
  }

  private static String headerOf(Precondition condition) {
    return condition instanceof Precondition.Absent ? "If-None-Match" : "If-Match";
  }

  private boolean probe(Location object, Precondition mustFail) {
    int accepted = 0;
    while (accepted < MAX_PUTS && put.send(object, ObjectBody.of(new byte[0]), mustFail)) {
      accepted++;
    }
    if (accepted > 0 || mustFail instanceof Precondition.Absent) {
      delete.accept(List.of(object));
    }
    return accepted < MAX_PUTS;
  }
}
