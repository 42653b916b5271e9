/** The one exception that crosses module borders: a kind, a stable code, a cause and a remedy. */
@NullMarked
package dev.trifold.error;

import org.jspecify.annotations.NullMarked;
