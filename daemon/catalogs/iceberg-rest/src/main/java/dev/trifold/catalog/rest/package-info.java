/** Publishes Iceberg targets to another program's Iceberg REST catalog. */
@NullMarked
package dev.trifold.catalog.rest;

import org.jspecify.annotations.NullMarked;
