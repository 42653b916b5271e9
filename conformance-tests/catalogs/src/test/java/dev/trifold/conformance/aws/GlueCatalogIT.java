package dev.trifold.conformance.aws;

import dev.trifold.aws.AwsKeys;
import dev.trifold.catalog.CatalogContract;
import dev.trifold.catalog.CatalogProvider;
import dev.trifold.catalog.glue.GlueProvider;
import dev.trifold.job.Jobs;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Glue keeps the promises of every catalog, against a server that checks versions. */
class GlueCatalogIT extends CatalogContract {
  private final FakeGlue server = new FakeGlue();
  private final GlueClient client =
      GlueClient.builder()
          .endpointOverride(URI.create(server.endpoint()))
          .region(Region.US_EAST_1)
          .credentialsProvider(() -> AwsBasicCredentials.create("test", "test"))
          .build();

  @BeforeEach
  void createDatabase() {
    client.createDatabase(request -> request.databaseInput(input -> input.name(DATABASE)));
  }

  @AfterEach
  void stopServer() {
    client.close();
    server.close();
  }

  @Override
  protected CatalogProvider provider() {
    return new GlueProvider(Environment.ofProcess(), Jobs.PLUGINS.targetNames());
  }

  @Override
  protected Settings settings() {
    return Settings.NONE
        .with(AwsKeys.REGION, "us-east-1")
        .with(new Setting<>("glue.endpoint", ConfigNode::text), server.endpoint());
  }

  @Override
  protected Optional<Listing> listing(String name) {
    try {
      Table table = client.getTable(request -> request.databaseName(DATABASE).name(name)).table();
      Optional<String> version =
          Optional.ofNullable(table.parameters().get("trifold.delta-version"));
      return Optional.of(new Listing(version.map(Long::valueOf), table.versionId()));
    } catch (EntityNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  protected void registerDeltaTable(String name, Location table) {
    register(name, table, "delta");
  }

  @Override
  protected void registerOtherTable(String name, Location table) {
    register(name, table, "parquet");
  }

  private void register(String name, Location table, String provider) {
    TableInput input =
        TableInput.builder()
            .name(name)
            .parameters(Map.of("spark.sql.sources.provider", provider))
            .storageDescriptor(storage -> storage.location(table.toString()))
            .build();
    client.createTable(request -> request.databaseName(DATABASE).tableInput(input));
  }
}
