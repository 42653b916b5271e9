/** The keys that can be set for a table, and how their levels are stacked. */
@NullMarked
package dev.trifold.settings;

import org.jspecify.annotations.NullMarked;
