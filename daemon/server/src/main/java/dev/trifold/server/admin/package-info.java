/** What operators call: the table API, the daemon's status, and the pages that show them. */
@NullMarked
package dev.trifold.server.admin;

import org.jspecify.annotations.NullMarked;
