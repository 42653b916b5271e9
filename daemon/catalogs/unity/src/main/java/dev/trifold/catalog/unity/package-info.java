/** Unity Catalog, as a list of Delta tables and the owner of their commits. */
@NullMarked
package dev.trifold.catalog.unity;

import org.jspecify.annotations.NullMarked;
