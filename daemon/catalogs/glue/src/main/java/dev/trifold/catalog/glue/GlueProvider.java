package dev.trifold.catalog.glue;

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
import java.util.List;
import java.util.Locale;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** The AWS Glue Data Catalog. See docs/reference/glue.md. */
public final class GlueProvider extends PublishingProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new GlueProvider(environment, targets);
    }
  }

  private static final CatalogTerms TERMS =
      new CatalogTerms(
          "glue", "Glue", "database", "glue", "with aws glue delete-table (never DROP TABLE)");
  private static final Setting<String> REGION =
      Setting.text(
          "glue.region", "--glue-region", "<region>", "Glue's region, if it is not the bucket's.");
  private static final Setting<String> ENDPOINT =
      Setting.text(
          "glue.endpoint",
          "--glue-endpoint",
          "<url>",
          "Glue's endpoint. Default: AWS_ENDPOINT_URL_GLUE or AWS_ENDPOINT_URL.");
  private static final Setting<String> CATALOG_ID =
      Setting.text(
          "glue.catalog_id",
          "--glue-catalog-id",
          "<account>",
          "The account that owns the catalog, if it is not yours.");

  private final Environment environment;

  public GlueProvider(Environment environment, List<String> targets) {
    super(TERMS, targets);
    this.environment = environment;
  }

  @Override
  public List<Setting<?>> settings() {
    return keys().and(REGION, ENDPOINT, CATALOG_ID);
  }

  @Override
  public void checkEach(Settings settings) {
    settingsIn(keys().database(settings).orElse("default"), settings);
  }

  @Override
  protected void requireAddress(Settings settings) {
    checkEach(settings);
  }

  @Override
  public String databaseName(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    if (!name.matches("\\P{Cntrl}{1,255}")) {
      throw TypedText.bad(
          "'" + name + "' is not the name of a Glue database.",
          "Give 1 to 255 characters on one line.");
    }
    return name;
  }

  @Override
  public boolean takes(Object credentials) {
    return credentials instanceof AwsCredentialsProvider;
  }

  @Override
  public Catalog open() {
    return new GlueClients(this::settingsIn, environment);
  }

  GlueSettings settingsIn(String database, Settings settings) {
    return new GlueSettings(
        keys().names(databaseName(database), settings),
        settings.get(REGION).or(() -> settings.get(AwsKeys.REGION)),
        settings.get(ENDPOINT),
        settings.get(CATALOG_ID),
        settings.get(AwsKeys.ROLE_ARN));
  }
}
