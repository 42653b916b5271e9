/** Finds the Delta commits in the messages of any sender, however they arrive. */
@NullMarked
package dev.trifold.server.events;

import org.jspecify.annotations.NullMarked;
