/** Trifold's Java API. Start at {@link dev.trifold.api.Trifold}. No other package is public API. */
@NullMarked
package dev.trifold.api;

import org.jspecify.annotations.NullMarked;
