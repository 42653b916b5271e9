package dev.trifold.conformance.faults;

/**
 * One line of a simulation's trace.
 *
 * @param detail may differ between runs of one seed, since a target's file names have random parts
 */
record Event(String actor, String action, String detail) {
  @Override
  public String toString() {
    return actor + ": " + action + " " + detail;
  }
}
