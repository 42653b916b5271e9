/** The numbered log of steps by which both Hudi targets decide each change. */
@NullMarked
package dev.trifold.hudi.commitlog;

import org.jspecify.annotations.NullMarked;
