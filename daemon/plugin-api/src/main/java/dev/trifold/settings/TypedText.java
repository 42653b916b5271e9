package dev.trifold.settings;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/** Cleans AWS settings as people type them. Loads no class of the SDK. */
public final class TypedText {
  private TypedText() {}

  /** Without surrounding space. A blank value, as an unset variable leaves, counts as none. */
  public static Optional<String> text(Optional<String> typed) {
    return typed.map(String::strip).filter(text -> !text.isEmpty());
  }

  public static Optional<String> region(Optional<String> typed) {
    Optional<String> region = text(typed).map(text -> text.toLowerCase(Locale.ROOT));
    if (region.isPresent() && !region.get().matches("[a-z0-9][a-z0-9_-]{0,62}")) {
      throw bad("'" + region.get() + "' is not a region.", "Write it like eu-west-1.");
    }
    return region;
  }

  /** The value is never quoted in an error, since it may hold a password. */
  public static Optional<String> endpoint(String service, Optional<String> typed) {
    Optional<String> endpoint = text(typed).map(url -> url.replaceFirst("/+$", ""));
    if (endpoint.isPresent() && !isPlainUrl(endpoint.get())) {
      throw bad(
          "The " + service + " endpoint is not a plain http or https URL.",
          "Write it like http://localhost:9000, with no user, password or query.");
    }
    return endpoint;
  }

  public static TrifoldException bad(String problem, String remedy) {
    return TrifoldException.usage(ErrorCode.BAD_OPTION, problem, remedy);
  }

  private static boolean isPlainUrl(String text) {
    try {
      var url = new URI(text);
      return ("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()))
          && url.getHost() != null
          && url.getUserInfo() == null
          && url.getQuery() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
