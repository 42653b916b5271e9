/** Storage on S3 and on stores that speak its protocol. Commits are conditional puts. */
@NullMarked
package dev.trifold.store.s3;

import org.jspecify.annotations.NullMarked;
