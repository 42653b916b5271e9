package dev.trifold.catalog.rest;

import dev.trifold.aws.AwsKeys;
import dev.trifold.catalog.Catalog;
import dev.trifold.catalog.CatalogTerms;
import dev.trifold.catalog.PublishingProvider;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Another program's Iceberg REST catalog. See docs/reference/rest-catalogs.md. */
public final class RestProvider extends PublishingProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new RestProvider(environment);
    }
  }

  private static final CatalogTerms TERMS =
      new CatalogTerms("rest", "REST catalog", "namespace", "catalog", "without purging its files");
  private static final Setting<String> URI =
      Setting.text(
          "rest.uri", "--rest-uri", "<url>", "An Iceberg REST catalog, as engines are given it.");
  private static final Setting<String> WAREHOUSE =
      Setting.text(
          "rest.warehouse",
          "--rest-warehouse",
          "<name>",
          "Its warehouse; in Polaris, the catalog.");
  private static final Setting<String> SECRET_FILE =
      Setting.text(
          "rest.secret_file",
          "--rest-secret-file",
          "<file>",
          "Holds its token or the client's secret, instead of TRIFOLD_REST_SECRET.");
  private static final Setting<String> CLIENT_ID =
      Setting.text(
          "rest.client_id",
          "--rest-client-id",
          "<id>",
          "Sign in with OAuth2 client credentials. Without it, the secret is a token.");
  private static final Setting<String> OAUTH_URI =
      Setting.text(
          "rest.oauth_uri",
          "--rest-oauth-uri",
          "<url>",
          "The OAuth2 token endpoint. Default: the catalog's own.");
  private static final Setting<String> SCOPE =
      Setting.text("rest.scope", "--rest-scope", "<scope>", "The OAuth2 scope. Default: catalog.");

  private static final Setting<String> SIGV4 =
      Setting.text(
          "rest.sigv4",
          "--rest-sigv4",
          "<service>",
          "Sign each request for this AWS service. Default: glue or s3tables, at their own addresses.");
  private static final Pattern AWS_ADDRESS =
      Pattern.compile(
          "(?i)https://(glue|s3tables)(?:-fips)?\\.([a-z0-9-]+)\\.amazonaws\\.com(?:\\.cn)?(?:/.*)?");

  private final Environment environment;

  public RestProvider(Environment environment) {
    super(TERMS, List.of("iceberg"));
    this.environment = environment;
  }

  @Override
  public List<Setting<?>> settings() {
    return keys().and(URI, WAREHOUSE, SECRET_FILE, CLIENT_ID, OAUTH_URI, SCOPE, SIGV4);
  }

  @Override
  public void checkEach(Settings settings) {
    super.checkEach(settings);
    url(URI, settings);
    url(OAUTH_URI, settings);
  }

  @Override
  protected void requireAddress(Settings settings) {
    settingsIn(settings);
  }

  @Override
  public String databaseName(String typed) {
    String name = typed.strip();
    if (name.length() > 255 || !name.matches("[^.\\p{Cntrl}]+(\\.[^.\\p{Cntrl}]+)*")) {
      throw TypedText.bad(
          "'" + name + "' is not the name of a namespace.",
          "Give 1 to 255 characters on one line, with a dot between levels.");
    }
    return name;
  }

  @Override
  public Catalog open() {
    return new RestClients(RestProvider::settingsIn, keys(), environment);
  }

  private static RestSettings settingsIn(Settings settings) {
    String uri =
        url(URI, settings)
            .orElseThrow(
                () ->
                    TypedText.bad(
                        "The REST catalog has no address.",
                        "Set uri under rest, or add --rest-uri."))
            .replaceFirst("/v1$", "");
    Optional<String> oauthUri = url(OAUTH_URI, settings);
    Optional<String> scope = settings.get(SCOPE);
    // Otherwise a client's secret would be sent to the catalog, as a token.
    if (settings.get(CLIENT_ID).isEmpty() && (oauthUri.isPresent() || scope.isPresent())) {
      throw TypedText.bad(
          "The REST catalog has OAuth2 settings but no client id.",
          "Set client_id under rest, or add --rest-client-id.");
    }
    return new RestSettings(
        uri,
        settings.get(WAREHOUSE),
        settings.get(SECRET_FILE),
        settings
            .get(CLIENT_ID)
            .map(
                id ->
                    new RestSettings.OAuthClient(
                        id, oauthUri.orElse(uri + "/v1/oauth/tokens"), scope.orElse("catalog"))),
        sigV4(uri, settings));
  }

  /** Names no class of the AWS module unless it is needed, since a program may lack it. */
  private static Optional<RestSettings.SigV4> sigV4(String uri, Settings settings) {
    Optional<Matcher> aws =
        Optional.of(AWS_ADDRESS.matcher(uri.toLowerCase(Locale.ROOT))).filter(Matcher::matches);
    Optional<String> service = settings.get(SIGV4).or(() -> aws.map(address -> address.group(1)));
    if (service.filter(name -> !name.matches("(?!true$|false$|on$|off$)[a-z0-9-]+")).isPresent()) {
      throw TypedText.bad(
          "'" + service.get() + "' is not the signing name of an AWS service.",
          "Write glue, s3tables or execute-api.");
    }
    if (service.isPresent() && settings.get(CLIENT_ID).isPresent()) {
      throw TypedText.bad(
          "The REST catalog takes AWS credentials, and no OAuth2 client.", "Remove the client id.");
    }
    return service.map(
        name ->
            new RestSettings.SigV4(
                name,
                aws.map(address -> address.group(2)).or(() -> settings.get(AwsKeys.REGION)),
                settings.get(AwsKeys.ROLE_ARN)));
  }

  /** A token endpoint's closing slash may matter, so only the catalog's is cut. */
  private static Optional<String> url(Setting<String> setting, Settings settings) {
    boolean isCatalog = setting.equals(URI);
    Optional<String> checked =
        TypedText.endpoint(isCatalog ? "REST catalog's" : "OAuth2", settings.get(setting));
    return isCatalog ? checked : TypedText.text(settings.get(setting));
  }
}
