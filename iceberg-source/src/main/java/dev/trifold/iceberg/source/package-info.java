/** Reads an Iceberg table into the table model, with Iceberg's library. */
@NullMarked
package dev.trifold.iceberg.source;

import org.jspecify.annotations.NullMarked;
