package dev.trifold.server.http;

import dev.trifold.config.Rights;

/**
 * Who makes a request.
 *
 * @param kind stands for the name in metrics, where there may be only few
 */
public record Caller(String name, String kind, Rights rights) {
  static final Caller STRANGER = new Caller("anonymous", "anonymous", Rights.NONE);

  Caller with(Rights other) {
    return new Caller(name, kind, other);
  }
}
