package dev.trifold.aws;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.settings.TypedText;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.retries.DefaultRetryStrategy;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** One identity and one pool of connections, for any number of clients. */
public final class AwsSession implements AutoCloseable {
  /** Every worker overlaps calls and holds streams open. Connections are made only on demand. */
  private static final int MAX_CONNECTIONS = 512;

  private final Deque<SdkAutoCloseable> opened = new ArrayDeque<>();
  private final SdkHttpClient http;
  private final Region region;
  private final AwsCredentialsProvider credentials;

  /**
   * Makes no call to a service.
   *
   * @param silence how long a connection may stay silent before its call is tried again
   */
  public AwsSession(
      Region region, Environment environment, Optional<String> roleArn, Duration silence) {
    this.region = region;
    this.http =
        closeLater(
            Apache5HttpClient.builder()
                .maxConnections(MAX_CONNECTIONS)
                .connectionTimeout(Duration.ofSeconds(5))
                .connectionAcquisitionTimeout(Duration.ofMinutes(1))
                .socketTimeout(silence)
                // Metadata is small, so asking before sending it only costs a round trip.
                .expectContinueEnabled(false)
                .build());
    AwsCredentialsProvider chain =
        environment
            .credential(AwsCredentialsProvider.class)
            .orElseGet(() -> closeLater(DefaultCredentialsProvider.builder().build()));
    AwsCredentialsProvider own = () -> resolve(chain);
    this.credentials = roleArn.isPresent() ? assuming(roleArn.get(), own) : own;
  }

  /**
   * The chosen region, or else that of the environment.
   *
   * @param onAws false for a custom endpoint, where the instance's own region says nothing
   */
  public static Optional<Region> region(Optional<String> chosen, boolean onAws) {
    Optional<String> named = chosen.or(() -> variable("AWS_REGION"));
    named = TypedText.region(named.or(() -> variable("AWS_DEFAULT_REGION")));
    if (named.isPresent()) {
      return named.map(Region::of);
    }
    AwsRegionProviderChain chain =
        onAws
            ? new DefaultAwsRegionProviderChain()
            : new AwsRegionProviderChain(
                new SystemSettingsRegionProvider(), new AwsProfileRegionProvider());
    try {
      return Optional.of(chain.getRegion());
    } catch (SdkClientException e) {
      return Optional.empty();
    }
  }

  /** The chosen endpoint, or else the one that the environment gives for a service. */
  public static Optional<String> endpoint(String service, Optional<String> chosen) {
    return TypedText.endpoint(
        service, chosen.or(() -> ownEndpoint(service)).or(() -> variable("AWS_ENDPOINT_URL")));
  }

  /** The endpoint that the environment gives for this service alone. */
  public static Optional<String> ownEndpoint(String service) {
    return TypedText.endpoint(
        service, variable("AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT)));
  }

  /** Builds a client, which is closed with this session. */
  public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C extends SdkAutoCloseable>
      C open(B builder, Optional<String> endpoint, int attempts) {
    return open(
        builder,
        endpoint,
        AwsRetryStrategy.standardRetryStrategy().toBuilder()
            .maxAttempts(attempts)
            .circuitBreakerEnabled(false)
            .backoffStrategy(
                BackoffStrategy.exponentialDelay(Duration.ofMillis(50), Duration.ofSeconds(5)))
            .throttlingBackoffStrategy(
                BackoffStrategy.exponentialDelayHalfJitter(
                    Duration.ofMillis(250), Duration.ofSeconds(10)))
            .build());
  }

  /**
   * For a caller that retries by itself. Only a call refused for our clock is repeated, corrected.
   */
  public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C extends SdkAutoCloseable>
      C openTryingOnce(B builder, Optional<String> endpoint) {
    return open(
        builder,
        endpoint,
        DefaultRetryStrategy.standardStrategyBuilder()
            .useClientDefaults(false)
            .maxAttempts(2)
            .retryOnException(
                e -> e instanceof AwsServiceException reply && reply.isClockSkewException())
            .build());
  }

  private <
          B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C extends SdkAutoCloseable>
      C open(B builder, Optional<String> endpoint, RetryStrategy retries) {
    endpoint.ifPresent(url -> builder.endpointOverride(URI.create(url)));
    return closeLater(
        builder
            .region(region)
            .credentialsProvider(credentials)
            .httpClient(http)
            .overrideConfiguration(
                builder.overrideConfiguration().toBuilder().retryStrategy(retries).build())
            .build());
  }

  /** The headers that sign a request with SigV4, for a service that has no client in the SDK. */
  public Map<String, List<String>> signatureOf(
      String service, String method, URI url, byte[] body) {
    Map<String, List<String>> headers =
        new HashMap<>(
            AwsV4HttpSigner.create()
                .sign(
                    signing ->
                        signing
                            .identity(credentials.resolveCredentials())
                            .request(
                                SdkHttpRequest.builder()
                                    .method(SdkHttpMethod.fromValue(method))
                                    .uri(url)
                                    .build())
                            .payload(ContentStreamProvider.fromByteArrayUnsafe(body))
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                            .putProperty(AwsV4HttpSigner.REGION_NAME, region.id()))
                .request()
                .headers());
    // Every HTTP client sets it by itself.
    headers.remove("Host");
    return headers;
  }

  @Override
  public void close() {
    opened.forEach(SdkAutoCloseable::close);
  }

  private AwsCredentialsProvider assuming(String roleArn, AwsCredentialsProvider own) {
    StsClient sts =
        closeLater(
            StsClient.builder().region(region).credentialsProvider(own).httpClient(http).build());
    AwsCredentialsProvider role =
        closeLater(
            StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(roleArn).roleSessionName("trifold"))
                .build());
    return () -> {
      try {
        return role.resolveCredentials();
      } catch (SdkException e) {
        throw new AwsCall("STS", "assume the role " + roleArn, "sts:AssumeRole").explain(e);
      }
    };
  }

  private static AwsCredentials resolve(AwsCredentialsProvider chain) {
    try {
      return chain.resolveCredentials();
    } catch (SdkException e) {
      // The cause is left out: it can quote a credential process's output.
      throw TrifoldException.failed(
          ErrorCode.CREDENTIALS_MISSING,
          "No AWS credentials were found, or the sign-in that gives them has ended.",
          "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or run aws login or aws sso login.");
    }
  }

  private static Optional<String> variable(String name) {
    return TypedText.text(Optional.ofNullable(System.getenv(name)));
  }

  private <T extends SdkAutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }
}
