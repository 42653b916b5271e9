/** Which tables a config covers: the search of prefixes and catalogs, and the registry. */
@NullMarked
package dev.trifold.config.inventory;

import org.jspecify.annotations.NullMarked;
