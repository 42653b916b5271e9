/**
 * The one door to bytes: locations, the storage interface, local disk, and wrappers that confine or
 * observe it.
 */
@NullMarked
package dev.trifold.storage;

import org.jspecify.annotations.NullMarked;
