/** The daemon's Prometheus metrics. */
@NullMarked
package dev.trifold.server.metrics;

import org.jspecify.annotations.NullMarked;
