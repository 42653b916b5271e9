/** A storage over the few requests that an object store has, with retries and conditional puts. */
@NullMarked
package dev.trifold.store.objects;

import org.jspecify.annotations.NullMarked;
