/** Writes the table model as a Delta log. See docs/internals/delta.md. */
@NullMarked
package dev.trifold.delta.writer;

import org.jspecify.annotations.NullMarked;
