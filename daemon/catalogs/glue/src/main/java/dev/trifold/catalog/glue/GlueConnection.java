package dev.trifold.catalog.glue;

import dev.trifold.aws.AwsCall;
import dev.trifold.aws.AwsKeys;
import dev.trifold.aws.AwsSession;
import dev.trifold.catalog.Breaker;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.Environment;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;

/** The client of one Glue endpoint. */
final class GlueConnection implements AutoCloseable {
  private static final int ATTEMPTS = 4;

  private final AwsSession session;
  private final GlueClient client;
  private final Breaker breaker = new Breaker();

  GlueConnection(
      Optional<String> region,
      Optional<String> endpoint,
      Optional<String> roleArn,
      Environment environment) {
    Optional<String> custom = AwsSession.endpoint("Glue", endpoint);
    Region found =
        AwsSession.region(region, custom.isEmpty())
            .or(() -> custom.map(any -> Region.US_EAST_1))
            .orElseThrow(
                () ->
                    TrifoldException.failed(
                        ErrorCode.REGION_MISSING,
                        "No AWS region is set for Glue.",
                        Advice.of("Set ", AwsKeys.REGION.step(), ", or AWS_REGION.")));
    this.session = new AwsSession(found, environment, roleArn, Duration.ofSeconds(15));
    this.client = session.open(GlueClient.builder(), custom, ATTEMPTS);
  }

  /** Runs a request. An error that the request does not catch itself is explained. */
  <T> T call(AwsCall call, Function<GlueClient, T> request) {
    return breaker.call(
        () -> {
          try {
            return request.apply(client);
          } catch (SdkException e) {
            TrifoldException explained = call.explain(e);
            throw explained.kind() == Kind.TRANSIENT && AwsCall.statusOf(e) == 0
                ? new Breaker.NoAnswer(explained)
                : explained;
          }
        },
        () -> call.unavailable("Glue is not answering"));
  }

  @Override
  public void close() {
    session.close();
  }
}
