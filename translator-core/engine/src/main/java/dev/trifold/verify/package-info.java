/** Compares a target, as its format's own library reads it, with the source at the same version. */
@NullMarked
package dev.trifold.verify;

import org.jspecify.annotations.NullMarked;
