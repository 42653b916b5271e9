/** What a kind of store implements, and the storage that picks one by a scheme. */
@NullMarked
package dev.trifold.store;

import org.jspecify.annotations.NullMarked;
