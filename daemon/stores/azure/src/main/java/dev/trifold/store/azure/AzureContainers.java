package dev.trifold.store.azure;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.storage.AzureAuthority;
import dev.trifold.storage.Location;
import dev.trifold.store.azure.AzureEnvironment.Account;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The SDK's client for each container, with its account's credentials. */
final class AzureContainers {
  static final Duration SILENCE = Duration.ofSeconds(30);

  record Container(Account account, BlobContainerClient client) {}

  private final AzureEnvironment environment;
  private final Function<HttpClient, TokenCredential> chain;
  private final Map<String, Container> byAuthority = new ConcurrentHashMap<>();
  private final HttpClient http =
      new JdkHttpClientBuilder()
          .connectionTimeout(Duration.ofSeconds(5))
          .writeTimeout(SILENCE)
          .responseTimeout(SILENCE)
          .readTimeout(SILENCE)
          .build();
  private final AzureSasCredential leased = new AzureSasCredential("none");
  private final Optional<Supplier<String>> leasedSas;
  private @Nullable TokenCredential signIn;

  /** The chain is made only for an account that has no key and no SAS. */
  AzureContainers(AzureEnvironment environment, Function<HttpClient, TokenCredential> chain) {
    this(environment, chain, Optional.empty());
  }

  private AzureContainers(
      AzureEnvironment environment,
      Function<HttpClient, TokenCredential> chain,
      Optional<Supplier<String>> leasedSas) {
    this.environment = environment;
    this.chain = chain;
    this.leasedSas = leasedSas;
  }

  static AzureContainers in(Environment given) {
    return new AzureContainers(
        new AzureEnvironment(given.variables()),
        http ->
            given
                .credential(TokenCredential.class)
                .orElseGet(() -> new DefaultAzureCredentialBuilder().httpClient(http).build()));
  }

  /** With a catalog's SAS in place of the account's credentials. */
  AzureContainers leasing(Supplier<String> sas) {
    return new AzureContainers(environment, chain, Optional.of(sas));
  }

  Container of(Location location) {
    leasedSas.ifPresent(sas -> leased.update(sas.get()));
    return byAuthority.computeIfAbsent(location.authority(), this::open);
  }

  private Container open(String authority) {
    AzureAuthority parts = AzureAuthority.parse(authority);
    Account account = environment.accountOf(parts);
    var builder =
        new BlobServiceClientBuilder()
            .httpClient(http)
            // The first that can start a listing at a name.
            .serviceVersion(BlobServiceVersion.V2026_02_06)
            // Only the caller can tell what a repeated conditional put means.
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
    try {
      builder.endpoint(account.endpoint());
      if (leasedSas.isPresent()) {
        builder.credential(leased);
      } else if (account.key().isPresent()) {
        // The SDK decodes the key only when it signs, and then fails as if the network had.
        String key =
            Base64.getEncoder().encodeToString(Base64.getDecoder().decode(account.key().get()));
        // With a DNS zone, the host has one more label than the account's name.
        builder.credential(new StorageSharedKeyCredential(account.name().split("\\.")[0], key));
      } else if (account.sas().isPresent()) {
        // Parsed here, since the SDK's own error would quote it.
        URI query = URI.create("?" + account.sas().get().replaceFirst("^\\?", ""));
        builder.credential(new AzureSasCredential(query.getRawQuery()));
      } else if (account.endpoint().startsWith("https:")) {
        builder.credential(signIn());
      } else {
        throw TrifoldException.failed(
            ErrorCode.CREDENTIALS_MISSING,
            "The Azure account "
                + account.name()
                + " has no key or SAS, and signing in needs https.",
            "Add an AccountKey to AZURE_STORAGE_CONNECTION_STRING, or use https.");
      }
      return new Container(
          account, builder.buildClient().getBlobContainerClient(parts.container()));
    } catch (IllegalArgumentException e) {
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_REJECTED,
          "The key, the SAS or the endpoint of the Azure account "
              + account.name()
              + " is malformed.",
          "Copy it again, whole and in quotes.");
    }
  }

  private synchronized TokenCredential signIn() {
    if (signIn == null) {
      signIn = new AzureSignIn(chain.apply(http));
    }
    return signIn;
  }
}
