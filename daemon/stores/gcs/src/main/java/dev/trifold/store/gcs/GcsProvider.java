package dev.trifold.store.gcs;

import com.google.auth.oauth2.GoogleCredentials;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Settings;
import dev.trifold.settings.TypedText;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.store.StoreProvider;
import dev.trifold.store.objects.ObjectStorage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Google Cloud Storage. Credentials are the application default ones. */
public final class GcsProvider implements StoreProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new GcsProvider(environment);
    }
  }

  private final Environment environment;

  public GcsProvider(Environment environment) {
    this.environment = environment;
  }

  @Override
  public String name() {
    return "gcs";
  }

  @Override
  public String scheme() {
    return "gs";
  }

  @Override
  public void checkLocation(Location location) {
    String bucket = location.authority();
    if (bucket.isEmpty()
        || !bucket
            .chars()
            .allMatch(c -> (c >= 'a' && c <= 'z') || "0123456789.-_".indexOf(c) >= 0)) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "A gs location has no valid bucket name.",
          "Write it like gs://bucket/orders, in lower case and with no credentials in it.");
    }
  }

  @Override
  public boolean takes(Object credentials) {
    return credentials instanceof GoogleCredentials;
  }

  @Override
  public Storage open(Settings settings) {
    return open(() -> GcsSignIn.in(environment));
  }

  @Override
  public Storage open(Settings settings, Supplier<Lease> lease) {
    return open(() -> GcsSignIn.leasing(lease));
  }

  private Storage open(Supplier<GcsSignIn> signIn) {
    Optional<String> emulator =
        TypedText.endpoint(
            "STORAGE_EMULATOR_HOST",
            environment
                .variable("STORAGE_EMULATOR_HOST")
                .map(host -> host.contains("://") ? host : "http://" + host));
    return new ObjectStorage(
        new GcsObjects(
            emulator.orElse("https://storage.googleapis.com"),
            // As in Google's own clients, an emulator is shown no credentials.
            emulator.isPresent() ? Optional.empty() : Optional.of(signIn.get())));
  }
}
