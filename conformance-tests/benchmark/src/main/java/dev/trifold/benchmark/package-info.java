/** Measures the built product on tables that it makes itself. See docs/internals/performance.md. */
@NullMarked
package dev.trifold.benchmark;

import org.jspecify.annotations.NullMarked;
