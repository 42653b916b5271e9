/** The Hudi table over the source's own files: its steps, its metadata table and its clean-up. */
@NullMarked
package dev.trifold.hudi.inplace;

import org.jspecify.annotations.NullMarked;
