/** Assembles the daemon from its parts, and starts and stops them in order. */
@NullMarked
package dev.trifold.server;

import org.jspecify.annotations.NullMarked;
