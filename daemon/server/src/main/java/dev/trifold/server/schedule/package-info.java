/**
 * Decides when each table is polled and each target is synced, and shares the threads fairly among
 * them.
 */
@NullMarked
package dev.trifold.server.schedule;

import org.jspecify.annotations.NullMarked;
