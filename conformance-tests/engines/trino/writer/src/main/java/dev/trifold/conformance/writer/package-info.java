/** Spark on S3, as a process that tests drive with SQL. */
@NullMarked
package dev.trifold.conformance.writer;

import org.jspecify.annotations.NullMarked;
