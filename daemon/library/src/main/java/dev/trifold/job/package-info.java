/**
 * Builds the clients, and opens and syncs a table. The commands, the API and the daemon share it.
 */
@NullMarked
package dev.trifold.job;

import org.jspecify.annotations.NullMarked;
