/** Reads and writes the pages of a Parquet column chunk, one at a time. */
@NullMarked
package dev.trifold.parquet.page;

import org.jspecify.annotations.NullMarked;
