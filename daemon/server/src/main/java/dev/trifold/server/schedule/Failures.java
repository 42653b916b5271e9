package dev.trifold.server.schedule;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;

/** Turns whatever a poll or a sync threw into an error of its table. */
final class Failures {
  private Failures() {}

  static TrifoldException of(Throwable thrown) {
    if (thrown instanceof StackOverflowError) {
      return new TrifoldException(
          TrifoldException.Kind.FAILED,
          ErrorCode.OUT_OF_MEMORY,
          "The Java stack is full: something in this table is nested very deeply.",
          "Raise it with JAVA_OPTS=-Xss16m, or pause the table.",
          thrown);
    }
    return TrifoldException.of(thrown);
  }
}
