package dev.trifold.model;

/** How much a target needs to know about each file. Less is much cheaper to read. */
public enum Detail {
  /** Location, size, partition and deletion vector. */
  FILES,
  /** Also the row count and column statistics. */
  STATISTICS
}
