/** What a source, a target and a catalog each implement, and what they are given. */
@NullMarked
package dev.trifold.spi;

import org.jspecify.annotations.NullMarked;
