/** Publishes targets to a Hive Metastore over Thrift, and finds the Delta tables in it. */
@NullMarked
package dev.trifold.catalog.hive;

import org.jspecify.annotations.NullMarked;
