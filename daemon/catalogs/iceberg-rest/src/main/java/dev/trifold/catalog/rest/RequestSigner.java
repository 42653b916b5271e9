package dev.trifold.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.aws.AwsKeys;
import dev.trifold.aws.AwsSession;
import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Environment;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Objects;
import org.apache.iceberg.rest.HTTPRequest;

/**
 * Signs requests with SigV4. Iceberg's own signer would find credentials by itself, and so pass
 * over the role and the credentials that every other AWS client here is given.
 */
final class RequestSigner {
  private final String service;
  private final AwsSession session;

  RequestSigner(RestSettings.SigV4 settings, Environment environment) {
    this.service = settings.service();
    this.session =
        new AwsSession(
            AwsSession.region(settings.region(), false)
                .orElseThrow(
                    () ->
                        TrifoldException.failed(
                            ErrorCode.WRONG_REGION,
                            "Requests to the REST catalog are signed, and no AWS region is set.",
                            Advice.of("Set ", AwsKeys.REGION.step(), ", or AWS_REGION."))),
            environment,
            settings.roleArn(),
            Duration.ofSeconds(30));
  }

  void sign(HTTPRequest request, HttpRequest.Builder sent) {
    session
        .signatureOf(
            service,
            request.method().name(),
            request.requestUri(),
            Objects.requireNonNullElse(request.encodedBody(), "").getBytes(UTF_8))
        .forEach((name, values) -> values.forEach(value -> sent.header(name, value)));
  }

  void close() {
    session.close();
  }
}
