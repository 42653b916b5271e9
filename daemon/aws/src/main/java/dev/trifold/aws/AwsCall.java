package dev.trifold.aws;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * What was asked of a service, so that a failure can be explained in one line. A service's error
 * never becomes the cause, and its text is quoted only where it cannot hold a secret: a reply about
 * a bad signature repeats the request, session token and all.
 *
 * @param service S3, Glue, SQS or STS
 * @param action completes "Could not", like {@code read s3://lake/orders/x}
 * @param permission the IAM actions that the call needs
 */
public record AwsCall(String service, String action, String permission) {
  private static final int MAX_QUOTED_CHARACTERS = 400;
  private static final Set<String> EXPIRED =
      Set.of("ExpiredToken", "ExpiredTokenException", "TokenRefreshRequired");
  private static final Set<String> REJECTED =
      Set.of(
          "AuthorizationHeaderMalformed",
          "IncompleteSignature",
          "IncompleteSignatureException",
          "InvalidAccessKeyId",
          "InvalidClientTokenId",
          "InvalidSignatureException",
          "InvalidToken",
          "SignatureDoesNotMatch",
          "UnrecognizedClientException");

  /** The service's code for an error; empty if it gave none, as in a reply to HEAD. */
  public static String codeOf(SdkException e) {
    return detailsOf(e).map(AwsErrorDetails::errorCode).orElse("");
  }

  /** The HTTP status of an error; 0 if no reply came. */
  public static int statusOf(SdkException e) {
    return e instanceof AwsServiceException reply ? reply.statusCode() : 0;
  }

  public static Optional<AwsErrorDetails> detailsOf(SdkException e) {
    return e instanceof AwsServiceException reply
        ? Optional.ofNullable(reply.awsErrorDetails())
        : Optional.empty();
  }

  public TrifoldException explain(SdkException e) {
    return TrifoldException.within(e)
        .orElseGet(() -> e instanceof AwsServiceException reply ? refusal(reply) : silence(e));
  }

  public TrifoldException failed(ErrorCode code, String cause, String remedy) {
    return TrifoldException.failed(code, problem(cause), remedy);
  }

  public TrifoldException failed(ErrorCode code, String cause, Advice remedy) {
    return TrifoldException.failed(code, problem(cause), remedy);
  }

  /** An error that may pass by itself. */
  public TrifoldException unavailable(String cause) {
    return new TrifoldException(
        Kind.TRANSIENT,
        codeFor("_UNAVAILABLE"),
        problem(cause),
        "Check the endpoint and the network, or try again later.");
  }

  private TrifoldException silence(SdkException e) {
    if (Thread.currentThread().isInterrupted()) {
      return TrifoldException.stopped();
    }
    Throwable root = e;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return unavailable(service + " did not answer (" + shortened(root.toString()) + ")");
  }

  private TrifoldException refusal(AwsServiceException e) {
    String code = codeOf(e);
    String answer = service + " answered " + (e.statusCode() + " " + shortened(code)).strip();
    if (EXPIRED.contains(code)) {
      return failed(
          ErrorCode.CREDENTIALS_EXPIRED,
          "the AWS credentials have expired",
          "Renew them, or use a role or a profile that renews itself.");
    }
    if (code.equals("RequestTimeTooSkewed") || code.equals("RequestExpired")) {
      return failed(ErrorCode.CLOCK_SKEWED, answer, "Set this machine's clock.");
    }
    if (REJECTED.contains(code)) {
      return failed(
          ErrorCode.CREDENTIALS_REJECTED,
          service + " does not accept the credentials (" + code + ")",
          "Check the access key, its secret and its session token, and the endpoint.");
    }
    if (code.equals("InvalidObjectState")) {
      return failed(
          ErrorCode.OBJECT_ARCHIVED,
          "the object is archived",
          "Restore it from its archive storage class.");
    }
    if (e.statusCode() == 403 || code.startsWith("AccessDenied")) {
      return failed(
          ErrorCode.ACCESS_DENIED,
          "access is denied" + (code.startsWith("AccessDenied") ? quoted(e) : ""),
          "Allow " + permission + " for these credentials.");
    }
    if (e.statusCode() >= 500 || e.isThrottlingException() || code.contains("Timeout")) {
      return unavailable(answer);
    }
    return failed(codeFor("_ERROR"), answer + quoted(e), "Check the " + service + " settings.");
  }

  private ErrorCode codeFor(String suffix) {
    return ErrorCode.valueOf(service.toUpperCase(Locale.ROOT) + suffix);
  }

  private String problem(String cause) {
    return "Could not " + action + ": " + cause + ".";
  }

  private static String quoted(AwsServiceException e) {
    return detailsOf(e)
        .map(AwsErrorDetails::errorMessage)
        .filter(text -> !text.matches("(?is).*(token|signature|credential=).*"))
        .filter(text -> !text.matches("(?i)(access denied|forbidden)?\\.?"))
        .map(text -> " (" + shortened(text) + ")")
        .orElse("");
  }

  private static String shortened(String text) {
    return text.length() <= MAX_QUOTED_CHARACTERS
        ? text
        : text.substring(0, MAX_QUOTED_CHARACTERS) + "...";
  }
}
