/** Targets in a folder of the user's choice, away from the Delta table. */
@NullMarked
package dev.trifold.job.output;

import org.jspecify.annotations.NullMarked;
