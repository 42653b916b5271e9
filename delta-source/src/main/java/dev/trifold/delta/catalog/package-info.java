/** What a catalog that decides a Delta table's commits must answer. */
@NullMarked
package dev.trifold.delta.catalog;

import org.jspecify.annotations.NullMarked;
