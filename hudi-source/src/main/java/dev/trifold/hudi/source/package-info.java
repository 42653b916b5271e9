/** Reads a Hudi table into the table model, with Hudi's library. */
@NullMarked
package dev.trifold.hudi.source;

import org.jspecify.annotations.NullMarked;
