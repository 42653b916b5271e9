/** The statements that register a target with a query engine by hand. */
@NullMarked
package dev.trifold.cli.ddl;

import org.jspecify.annotations.NullMarked;
