package dev.trifold.store.azure;

import static java.util.Objects.requireNonNull;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import dev.trifold.conformance.stores.TestStore;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreProvider;
import dev.trifold.testing.Launcher;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Microsoft's emulator, with the container {@code lake} in the account {@code account}. */
final class Azurite implements TestStore, AutoCloseable {
  static final String KEY = "aHVudGVyMg==";

  private final Launcher launcher;
  private final String url;
  private final BlobContainerClient container;
  private final Storage storage;

  Azurite(Path folder) throws Exception {
    launcher = new Launcher(folder).with(Map.of("AZURITE_ACCOUNTS", "account:" + KEY));
    String program = requireNonNull(System.getProperty("azurite"), "Set -Dazurite=<azurite-blob>");
    url =
        launcher
            .start(
                List.of(program, "--disableTelemetry", "--inMemoryPersistence", "--silent"),
                // Python's client is newer than Azurite.
                "--skipApiVersionCheck",
                "--blobHost",
                "127.0.0.1",
                "--blobPort",
                Integer.toString(Launcher.freePort()))
            .awaitUrl();
    container =
        new BlobContainerClientBuilder()
            .connectionString(connectionString("AccountKey=" + KEY))
            .containerName("lake")
            .serviceVersion(BlobServiceVersion.V2026_02_06)
            .buildClient();
    container.create();
    storage = provider(environment()).open(Settings.NONE);
  }

  @Override
  public Map<String, String> environment() {
    return environmentWith("AccountKey=" + KEY);
  }

  String authority() {
    return url.substring("http://".length());
  }

  Map<String, String> environmentWith(String secret) {
    return Map.of("AZURE_STORAGE_CONNECTION_STRING", connectionString(secret));
  }

  /** As a field of a connection string. */
  String sas(String permissions, Duration life) {
    return "SharedAccessSignature="
        + container.generateSas(
            new BlobServiceSasSignatureValues(
                OffsetDateTime.now().plus(life), BlobContainerSasPermission.parse(permissions)));
  }

  @Override
  public StoreProvider provider(Map<String, String> environment) {
    return new AzureProvider(Environment.of(environment));
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Location newFolder() {
    return Location.parse("abfss://lake@account.dfs.core.windows.net/" + UUID.randomUUID());
  }

  @Override
  public void close() {
    launcher.close();
  }

  private String connectionString(String secret) {
    return "DefaultEndpointsProtocol=http;AccountName=account;"
        + secret
        + ";BlobEndpoint="
        + url
        + "/account";
  }
}
