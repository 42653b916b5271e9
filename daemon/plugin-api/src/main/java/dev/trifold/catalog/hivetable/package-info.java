/**
 * A target in Hive's terms, which Glue, Hive Metastore and the engines' DDL share: what an entry is
 * called, what it holds, and how it is kept current.
 */
@NullMarked
package dev.trifold.catalog.hivetable;

import org.jspecify.annotations.NullMarked;
