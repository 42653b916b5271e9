/** A read-only Iceberg REST catalog of the daemon's tables. */
@NullMarked
package dev.trifold.server.iceberg;

import org.jspecify.annotations.NullMarked;
