/** The Hudi table over copies: its columns, its steps, its index of copies and its clean-up. */
@NullMarked
package dev.trifold.hudi.mirror;

import org.jspecify.annotations.NullMarked;
