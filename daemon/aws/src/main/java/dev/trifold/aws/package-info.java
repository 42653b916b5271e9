/** What the clients of AWS share: credentials, connections, and errors with no secret in them. */
@NullMarked
package dev.trifold.aws;

import org.jspecify.annotations.NullMarked;
