package dev.trifold.cli;

import dev.trifold.error.TrifoldException;

/** The exit statuses, from the best outcome to the worst. */
enum Exit {
  OK(0),
  REFUSED(3),
  FAILED(1),
  USAGE(2);

  private final int status;

  Exit(int status) {
    this.status = status;
  }

  static Exit of(TrifoldException e) {
    return switch (e.kind()) {
      case USAGE -> USAGE;
      case UNSUPPORTED -> REFUSED;
      default -> FAILED;
    };
  }

  int status() {
    return status;
  }
}
