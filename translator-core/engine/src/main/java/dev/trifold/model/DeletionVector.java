package dev.trifold.model;

import java.util.PrimitiveIterator;

/** The rows of a data file that are deleted. */
public interface DeletionVector {
  /** Equal for two vectors of one file only if they delete the same rows. */
  String id();

  /** How many rows are deleted. */
  long cardinality();

  /** Reads the vector from storage, and gives its row positions in ascending order. */
  PrimitiveIterator.OfLong positions();
}
