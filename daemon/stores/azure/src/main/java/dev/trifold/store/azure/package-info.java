/** Storage on Azure Blob Storage, Data Lake Storage and OneLake, all through the Blob API. */
@NullMarked
package dev.trifold.store.azure;

import org.jspecify.annotations.NullMarked;
