package dev.trifold.server.http;

import java.time.Duration;

/**
 * How much of the daemon its callers can take.
 *
 * @param threadsPerStore how many requests call one store at a time
 * @param storeDeadline when a request that has got nothing from its store is answered with 503
 * @param clientPatience how far a client may fall behind a stream while others wait for its thread
 * @param unsentBytes of whole replies that clients have yet to take
 */
record HttpLimits(
    int threadsPerStore, Duration storeDeadline, Duration clientPatience, long unsentBytes) {
  /** The deadline comes before Jetty's idle timeout of 30 s, which would leave no answer. */
  static final HttpLimits DEFAULT =
      new HttpLimits(32, Duration.ofSeconds(25), Duration.ofSeconds(5), 48 << 20);
}
