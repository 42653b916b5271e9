package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.aws.AwsKeys;
import dev.trifold.aws.AwsSession;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.store.objects.ObjectBody;
import dev.trifold.store.objects.ObjectClient;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.RequestPayer;

/** The S3 client, what every request to it carries, and the meaning of its errors. */
final class S3Connection implements AutoCloseable {
  /** What a call does, in the words of an error and of an IAM policy. */
  enum Access {
    READ("s3:GetObject and s3:ListBucket"),
    LIST("s3:ListBucket"),
    WRITE("s3:PutObject"),
    DELETE("s3:DeleteObject");

    private final String permission;

    Access(String permission) {
      this.permission = permission;
    }

    AwsCall of(Location location) {
      return new AwsCall("S3", name().toLowerCase(Locale.ROOT) + " " + location, permission);
    }
  }

  static final String CONTENT_TYPE = "application/octet-stream";

  private static final Pattern EXPECTED_REGION = Pattern.compile("expecting '([\\w-]+)'");

  private final S3Settings settings;
  private final Region region;
  private final AwsSession session;
  private final S3Client client;

  S3Connection(S3Settings settings, Environment environment) {
    Optional<String> endpoint = AwsSession.endpoint("S3", settings.endpoint());
    this.settings = settings;
    this.region = AwsSession.region(settings.region(), endpoint.isEmpty()).orElse(Region.US_EAST_1);
    this.session = new AwsSession(region, environment, settings.roleArn(), Duration.ofSeconds(30));
    this.client = session.openTryingOnce(builder(settings.pathStyle()), endpoint);
  }

  S3Client client() {
    return client;
  }

  AwsSession session() {
    return session;
  }

  /** Where a bucket is. S3 tells that even to a caller whom it refuses. */
  String regionOf(String bucket) {
    try {
      return Optional.ofNullable(client.headBucket(head -> head.bucket(bucket)).bucketRegion())
          .orElse(region.id());
    } catch (SdkException e) {
      return bucketRegion(e).orElse(region.id());
    }
  }

  S3Settings settings() {
    return settings;
  }

  @Nullable RequestPayer payer() {
    return settings.requesterPays() ? RequestPayer.REQUESTER : null;
  }

  GetObjectRequest.Builder get(Location file) {
    return GetObjectRequest.builder()
        .bucket(file.authority())
        .key(ObjectClient.keyOf(file))
        .requestPayer(payer());
  }

  static RequestBody content(ObjectBody body) {
    return RequestBody.fromContentProvider(body::open, body.length(), CONTENT_TYPE);
  }

  /** Runs a call, and explains its failure. */
  <T> T call(Access access, Location location, Supplier<T> call) {
    try {
      return call.get();
    } catch (SdkException e) {
      throw explain(access, location, e);
    }
  }

  TrifoldException explain(Access access, Location location, SdkException e) {
    AwsCall call = access.of(location);
    String code = AwsCall.codeOf(e);
    int status = AwsCall.statusOf(e);
    if (code.equals("NoSuchKey") && access == Access.READ) {
      return TrifoldException.notFound(location);
    }
    if (code.equals("NoSuchBucket")) {
      return call.failed(
          ErrorCode.BUCKET_MISSING,
          "the bucket " + location.authority() + " does not exist",
          "Check its name, and the endpoint.");
    }
    Optional<String> home = bucketRegion(e).filter(name -> !name.equals(region.id()));
    if (status == 301
        || code.equals("IllegalLocationConstraintException")
        || (status == 400 && home.isPresent())) {
      return call.failed(
          ErrorCode.WRONG_REGION,
          "the bucket is in " + home.orElse("another region") + ", not in " + region.id(),
          Advice.of(
              "Set ",
              AwsKeys.REGION.step(),
              ", or AWS_REGION, to " + home.orElse("the bucket's") + "."));
    }
    return call.explain(e);
  }

  @Override
  public void close() {
    session.close();
  }

  private static Optional<String> bucketRegion(SdkException e) {
    return AwsCall.detailsOf(e)
        .flatMap(
            details ->
                Optional.ofNullable(details.sdkHttpResponse())
                    .flatMap(reply -> reply.firstMatchingHeader("x-amz-bucket-region"))
                    .or(() -> expectedRegion(String.valueOf(details.errorMessage()))));
  }

  private static Optional<String> expectedRegion(String message) {
    return EXPECTED_REGION.matcher(message).results().findFirst().map(match -> match.group(1));
  }

  private static S3ClientBuilder builder(Optional<Boolean> pathStyle) {
    S3EndpointProvider rules = S3EndpointProvider.defaultProvider();
    return S3Client.builder()
        // A source, its output and the files of a shallow clone may each be in another region.
        .crossRegionAccessEnabled(true)
        // Decided here, since a custom endpoint can also come from an AWS profile.
        .endpointProvider(
            call ->
                rules.resolveEndpoint(
                    call.toBuilder()
                        .forcePathStyle(pathStyle.orElse(call.endpoint() != null))
                        .build()))
        // Content-MD5 guards each upload instead: not every store knows the newer checksums.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .addPlugin(LegacyMd5Plugin.create())
        .overrideConfiguration(client -> client.addExecutionInterceptor(new MinioHangUps()))
        .serviceConfiguration(configuration -> configuration.chunkedEncodingEnabled(false));
  }
}
