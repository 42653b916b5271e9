/** Sets up the log: one line an event, as text or JSON, on standard error. */
@NullMarked
package dev.trifold.cli.logging;

import org.jspecify.annotations.NullMarked;
