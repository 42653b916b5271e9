/** Publishes targets to the AWS Glue Data Catalog, and finds the Delta tables in it. */
@NullMarked
package dev.trifold.catalog.glue;

import org.jspecify.annotations.NullMarked;
