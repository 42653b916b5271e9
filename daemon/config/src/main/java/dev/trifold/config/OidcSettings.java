package dev.trifold.config;

import dev.trifold.settings.ConfigNode;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The OpenID provider whose JWTs the daemon takes.
 *
 * @param keys where its keys are, if not where its discovery document says
 * @param roles the rights that each value of the role claim gives
 */
public record OidcSettings(
    String issuer,
    List<String> audiences,
    Optional<URI> keys,
    String nameClaim,
    String roleClaim,
    Map<String, Rights> roles) {
  private static final Pattern SAFE_URL =
      Pattern.compile(
          "(?i)(https://[^/@?#\\s]+|http://(localhost|127(\\.[0-9]{1,3}){3}|\\[::1])(:[0-9]+)?)(/\\S*)?");

  static OidcSettings read(ConfigNode section) {
    section.allowing(
        List.of("issuer", "audience", "jwks_uri", "name_claim", "role_claim", "roles"));
    Map<String, Rights> roles = new HashMap<>();
    section
        .require("roles")
        .fields()
        .forEach(
            (name, entry) ->
                roles.put(
                    name,
                    Rights.read(entry.allowing(List.of("namespaces", "credentials", "change")))));
    List<String> audiences =
        section.require("audience").items().stream().map(ConfigNode::text).toList();
    if (roles.isEmpty() || audiences.isEmpty()) {
      throw section.error(
          "oidc needs an audience and at least one role.",
          "Write them like 'audience: trifold' and 'roles: {analysts: {namespaces: [sales]}}'.");
    }
    return new OidcSettings(
        url(section.require("issuer")).toString(),
        audiences,
        section.find("jwks_uri").map(OidcSettings::url),
        section.find("name_claim").map(ConfigNode::text).orElse("sub"),
        section.find("role_claim").map(ConfigNode::text).orElse("groups"),
        Map.copyOf(roles));
  }

  /** Whoever could change the keys on their way could sign in as anyone. */
  public static boolean isSafe(String url) {
    return SAFE_URL.matcher(url).matches();
  }

  private static URI url(ConfigNode typed) {
    String remedy = "Write an https URL, such as https://login.example.com.";
    if (!isSafe(typed.text())) {
      throw typed.invalid(remedy);
    }
    return typed.parsed(URI::create, remedy);
  }
}
