package dev.trifold.catalog.unity;

import dev.trifold.error.TrifoldException;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Flag;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.net.URL;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys under {@code unity}. */
final class UnitySettings {
  static final Setting<String> URL =
      Setting.text(
          "unity.url",
          "--unity-url",
          "<url>",
          "Unity Catalog's server, or a Databricks workspace.");
  static final Setting<String> SCHEMA =
      Setting.text(
          "unity.schema",
          "--unity-schema",
          "<catalog.schema>",
          "Where Unity Catalog has the tables that are named by their location.");
  static final Setting<String> TOKEN_FILE =
      Setting.text(
          "unity.token_file",
          "--unity-token-file",
          "<file>",
          "Holds the bearer token or the client's secret, instead of UNITY_TOKEN.");
  static final Setting<String> CLIENT_ID =
      Setting.text(
          "unity.client_id",
          "--unity-client-id",
          "<id>",
          "Sign in with OAuth, as this service principal.");
  static final Setting<String> OAUTH_URI =
      Setting.text(
          "unity.oauth_uri",
          "--unity-oauth-uri",
          "<url>",
          "The OAuth token endpoint. Default: the workspace's own.");
  static final Setting<Boolean> CREDENTIALS =
      Setting.toggle(
          "unity.credentials",
          "--unity-credentials",
          false,
          "Read each table with temporary credentials from Unity Catalog.");

  static final Setting<String> ALLOW_UNFILTERED =
      new Setting<>(
          "unity.allow_unfiltered",
          node -> node.words().stream().map(ConfigNode::text).collect(Collectors.joining(",")),
          Optional.of(
              new Flag(
                  "--unity-allow-unfiltered",
                  "<catalog.schema.table,...>",
                  false,
                  "Tables to sync though their row filter or column masks are lost.")));

  private static final String API = "/api/2.1/unity-catalog";

  private UnitySettings() {}

  /** The API's root, whether or not the user typed its path. */
  static Optional<String> apiIn(Settings settings) {
    return TypedText.endpoint("Unity Catalog", settings.get(URL))
        .map(url -> url.endsWith(API) ? url : url + API);
  }

  static String tokenEndpointIn(Settings settings) {
    return TypedText.text(settings.get(OAUTH_URI))
        .orElseGet(
            () -> apiIn(settings).orElseThrow(UnitySettings::noUrl).replace(API, "/oidc/v1/token"));
  }

  static String schemaName(String typed) {
    String name = typed.strip().replace("`", "");
    if (!name.matches("[^./\\s]+\\.[^./\\s]+")) {
      throw TypedText.bad(
          "'" + typed + "' is not a schema of Unity Catalog.", "Write it like main.sales.");
    }
    return name;
  }

  /** Unity Catalog's names match in any letter case. */
  static boolean allowsUnfiltered(Settings settings, String fullName) {
    return Stream.of(settings.get(ALLOW_UNFILTERED).orElse("").split(","))
        .anyMatch(name -> name.strip().replace("`", "").equalsIgnoreCase(fullName));
  }

  static TrifoldException noUrl() {
    return TypedText.bad(
        "Unity Catalog's address is not set.", "Add --unity-url, or set url under unity.");
  }
}
