/** Real Spark as the writer of Delta tables and as the reader of what Trifold makes of them. */
@NullMarked
package dev.trifold.spark;

import org.jspecify.annotations.NullMarked;
