/** The sources, stores, catalogs and targets that a process knows. */
@NullMarked
package dev.trifold.plugins;

import org.jspecify.annotations.NullMarked;
