/** What a kind of catalog implements. */
@NullMarked
package dev.trifold.catalog;

import org.jspecify.annotations.NullMarked;
