/** The {@code trifold} command: its subcommands, flags, output and exit statuses. */
@NullMarked
package dev.trifold.cli;

import org.jspecify.annotations.NullMarked;
