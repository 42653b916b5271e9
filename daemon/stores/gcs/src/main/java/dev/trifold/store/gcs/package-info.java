/** Storage on Google Cloud Storage, through its JSON API. A tag is an object's generation. */
@NullMarked
package dev.trifold.store.gcs;

import org.jspecify.annotations.NullMarked;
