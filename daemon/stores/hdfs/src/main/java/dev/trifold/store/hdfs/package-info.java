/** Storage on HDFS. A file is written as a draft, and gets its name by a rename. */
@NullMarked
package dev.trifold.store.hdfs;

import org.jspecify.annotations.NullMarked;
