/** The embedded server: who may call it, and how a request reaches an endpoint. */
@NullMarked
package dev.trifold.server.http;

import org.jspecify.annotations.NullMarked;
