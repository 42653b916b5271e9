/**
 * The set of tables that one process looks after: what the config, discovery and the API each add
 * to it.
 */
@NullMarked
package dev.trifold.server.tables;

import org.jspecify.annotations.NullMarked;
