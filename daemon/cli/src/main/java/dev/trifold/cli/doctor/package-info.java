/** Tries what a sync needs of a store and of catalogs, in a scratch folder. */
@NullMarked
package dev.trifold.cli.doctor;

import org.jspecify.annotations.NullMarked;
