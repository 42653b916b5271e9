package dev.trifold.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Locale;

/**
 * What a caller shows.
 *
 * @param name empty if only a secret or a token is shown
 */
record Credentials(String name, String secret) {
  /** A browser cannot be told to send a bearer token, so it may give it as a Basic password. */
  static Credentials in(Request request) {
    String[] shown = request.header("Authorization").orElse("").strip().split(" +", 2);
    String text = shown.length == 2 ? shown[1] : "";
    return switch (shown[0].toLowerCase(Locale.ROOT)) {
      case "bearer" -> new Credentials("", text);
      case "basic" -> basic(text);
      default -> new Credentials("", "");
    };
  }

  @Override
  public String toString() {
    return "credentials";
  }

  private static Credentials basic(String encoded) {
    try {
      String pair = new String(Base64.getDecoder().decode(encoded), UTF_8);
      int colon = pair.indexOf(':');
      return new Credentials(pair.substring(0, Math.max(0, colon)), pair.substring(colon + 1));
    } catch (IllegalArgumentException e) {
      return new Credentials("", "");
    }
  }
}
