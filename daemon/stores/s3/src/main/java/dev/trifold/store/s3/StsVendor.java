package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.aws.AwsSession;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.store.CredentialVendor;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.Credentials;

/** Assumes the readers' role under a {@link SessionPolicy}. */
final class StsVendor implements CredentialVendor {
  /** The most that STS grants to a caller that has itself assumed a role. */
  private static final Duration LIFETIME = Duration.ofHours(1);

  /** A reader waits for the answer, so this stays well within the time that a load may take. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final int ATTEMPTS = 3;
  private static final Pattern AWS_HOST = Pattern.compile("(?i).*\\.amazonaws\\.com(\\.cn)?");

  private final String role;
  private final S3Connection s3;
  private final StsClient sts;
  private final boolean isAws;
  private final SessionPolicy policy;

  StsVendor(S3Settings settings, Environment environment, String role) {
    this.role = role;
    s3 = new S3Connection(settings, environment);
    // The client is asked, since an endpoint can also come from an AWS profile.
    Optional<String> otherStore =
        s3.client()
            .serviceClientConfiguration()
            .endpointOverride()
            .filter(url -> !AWS_HOST.matcher(url.getHost()).matches())
            .map(URI::toString);
    // Such a store answers STS's calls at its own address.
    sts =
        s3.session()
            .open(
                StsClient.builder(), AwsSession.ownEndpoint("STS").or(() -> otherStore), ATTEMPTS);
    isAws = otherStore.isEmpty();
    policy = new SessionPolicy(role.startsWith("arn:aws-") ? role.split(":", -1)[1] : "aws", isAws);
  }

  @Override
  public Lease issue(List<Location> folders) {
    AssumeRoleRequest request =
        AssumeRoleRequest.builder()
            .roleArn(role)
            .roleSessionName("trifold-reader")
            .durationSeconds((int) LIFETIME.toSeconds())
            .policy(policy.toRead(folders))
            .overrideConfiguration(call -> call.apiCallTimeout(PATIENCE))
            .build();
    Credentials granted;
    try {
      granted = sts.assumeRole(request).credentials();
    } catch (SdkException e) {
      throw new AwsCall("STS", "assume the role " + role + " for a reader", "sts:AssumeRole")
          .explain(e);
    }
    // DuckDB has no default for it.
    String region =
        isAws
            ? s3.regionOf(folders.get(0).authority())
            : s3.client().serviceClientConfiguration().region().id();
    return new Lease(
        Map.of(
            "client.region",
            region,
            "s3.region",
            region,
            "s3.access-key-id",
            granted.accessKeyId(),
            "s3.secret-access-key",
            granted.secretAccessKey(),
            "s3.session-token",
            granted.sessionToken(),
            "s3.session-token-expires-at-ms",
            Long.toString(granted.expiration().toEpochMilli())),
        granted.expiration());
  }

  @Override
  public void close() {
    s3.close();
  }
}
