/** The sync engine, and the interfaces of the sources, targets and catalogs that it joins. */
@NullMarked
package dev.trifold.sync;

import org.jspecify.annotations.NullMarked;
