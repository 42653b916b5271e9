/**
 * Makes corrected copies of data files, and checks them. A column chunk stays bytes unless its
 * values or rows must change.
 */
@NullMarked
package dev.trifold.parquet.copy;

import org.jspecify.annotations.NullMarked;
