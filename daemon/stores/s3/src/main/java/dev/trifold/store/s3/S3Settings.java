package dev.trifold.store.s3;

import dev.trifold.settings.TypedText;
import java.util.Locale;
import java.util.Optional;

/**
 * How to reach S3. What is left empty comes from the environment, as for any AWS tool.
 *
 * @param pathStyle by default true for a custom endpoint, and false for AWS
 * @param roleArn a role to assume, for Glue too
 * @param sse {@code AES256}, {@code aws:kms} or {@code aws:kms:dsse}; empty for the bucket's
 *     default
 * @param singleWriter only this process syncs these tables, so the store's conditional writes are
 *     not needed
 */
public record S3Settings(
    Optional<String> region,
    Optional<String> endpoint,
    Optional<Boolean> pathStyle,
    Optional<String> roleArn,
    Optional<String> sse,
    Optional<String> sseKmsKeyId,
    boolean requesterPays,
    boolean singleWriter) {
  public static final S3Settings DEFAULT =
      new S3Settings(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          false,
          false);

  /** Cleans the values, and throws {@code USAGE} for one that is wrong. */
  public S3Settings {
    region = TypedText.region(region);
    endpoint = TypedText.endpoint("S3", endpoint);
    roleArn = TypedText.text(roleArn);
    if (roleArn.isPresent() && !roleArn.get().startsWith("arn:")) {
      throw TypedText.bad(
          "The role is not an ARN.", "Write it like arn:aws:iam::123456789012:role/trifold.");
    }
    sseKmsKeyId = TypedText.text(sseKmsKeyId);
    sse = encryption(TypedText.text(sse), sseKmsKeyId.isPresent());
  }

  private static Optional<String> encryption(Optional<String> typed, boolean hasKey) {
    if (typed.isEmpty()) {
      return hasKey ? Optional.of("aws:kms") : typed;
    }
    String sse =
        switch (typed.get().toLowerCase(Locale.ROOT)) {
          case "aes256", "sse-s3" -> "AES256";
          case "aws:kms", "sse-kms" -> "aws:kms";
          case "aws:kms:dsse", "dsse-kms" -> "aws:kms:dsse";
          default ->
              throw TypedText.bad(
                  "'" + typed.get() + "' is not a kind of server-side encryption.",
                  "Choose AES256, aws:kms or aws:kms:dsse.");
        };
    if (hasKey && sse.equals("AES256")) {
      throw TypedText.bad(
          "AES256 encryption takes no KMS key.", "Choose aws:kms, or drop the key.");
    }
    return Optional.of(sse);
  }

  S3Settings withoutRole() {
    return new S3Settings(
        region,
        endpoint,
        pathStyle,
        Optional.empty(),
        sse,
        sseKmsKeyId,
        requesterPays,
        singleWriter);
  }
}
