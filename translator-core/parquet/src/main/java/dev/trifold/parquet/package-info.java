/**
 * Parquet data files, for any source and any target: what their footers show, and corrected copies.
 */
@NullMarked
package dev.trifold.parquet;

import org.jspecify.annotations.NullMarked;
