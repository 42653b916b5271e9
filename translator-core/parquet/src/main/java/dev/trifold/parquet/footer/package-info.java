/**
 * What a data file's footer shows: its true size and statistics, and what readers get wrong in it.
 */
@NullMarked
package dev.trifold.parquet.footer;

import org.jspecify.annotations.NullMarked;
