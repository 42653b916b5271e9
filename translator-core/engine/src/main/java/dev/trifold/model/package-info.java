/** A table in no particular format: immutable values, with unknown kept apart from zero. */
@NullMarked
package dev.trifold.model;

import org.jspecify.annotations.NullMarked;
