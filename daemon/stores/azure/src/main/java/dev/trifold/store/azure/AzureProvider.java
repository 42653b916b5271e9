package dev.trifold.store.azure;

import com.azure.core.credential.TokenCredential;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Settings;
import dev.trifold.storage.AzureAuthority;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.store.StoreProvider;
import dev.trifold.store.objects.ObjectStorage;
import java.util.List;
import java.util.function.Supplier;

/** Azure's stores. Accounts and credentials come from the environment, as for Azure's own tools. */
public final class AzureProvider implements StoreProvider {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new AzureProvider(environment);
    }
  }

  private final Environment environment;

  public AzureProvider(Environment environment) {
    this.environment = environment;
  }

  @Override
  public String name() {
    return "azure";
  }

  @Override
  public String scheme() {
    return "abfss";
  }

  @Override
  public boolean hasScheme(String scheme) {
    return AzureAuthority.isAzure(scheme);
  }

  @Override
  public void checkLocation(Location location) {
    AzureEnvironment.check(AzureAuthority.parse(location.authority()));
  }

  /** {@code wasbs} stays, since its users' readers may have no other driver. */
  @Override
  public Location complete(Location typed) {
    String scheme = typed.scheme().equals("wasbs") ? "wasbs" : "abfss";
    AzureAuthority whole =
        new AzureEnvironment(environment.variables())
            .complete(AzureAuthority.parse(typed.authority()));
    return new Location(scheme, whole.spelledFor(scheme), typed.path());
  }

  @Override
  public boolean takes(Object credentials) {
    return credentials instanceof TokenCredential;
  }

  @Override
  public Storage open(Settings settings) {
    return new ObjectStorage(new AzureBlobs(AzureContainers.in(environment)));
  }

  @Override
  public Storage open(Settings settings, Supplier<Lease> lease) {
    return new ObjectStorage(
        new AzureBlobs(
            AzureContainers.in(environment).leasing(() -> lease.get().require("adls.sas-token"))));
  }
}
