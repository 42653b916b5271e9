package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.conformance.aws.S3Relay.Reply;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each failure reads the same from every call, and repeats no secret that the server echoes. */
class S3ErrorsIT extends RelayedStore {
  private static final String SECRET = "FwoGZXIvYXdzEBYa";

  @Test
  void deniedAccessNamesThePermission() {
    relay.intercept((request, onward) -> Reply.error(403, "AccessDenied", "Access Denied"));

    everyCallFails(bucket, "access_denied", "access is denied. Allow s3:");
    assertThat(errorOf(() -> stores.write(bucket.resolve("t/a"), bytes("a"))))
        .hasMessage(
            "Could not write %s/t/a: access is denied. Allow s3:PutObject for these credentials.",
            bucket);
  }

  @Test
  void anArchivedObjectIsNotCalledDeniedAccess() {
    relay.intercept((request, onward) -> Reply.error(403, "InvalidObjectState", "Archived"));

    assertThat(errorOf(() -> stores.read(bucket.resolve("t/a"), 0, 8)).code())
        .isEqualTo("object_archived");
  }

  @Test
  void aMissingBucketIsNotAMissingFile() {
    everyCallFails(
        Location.parse("s3://absent"), "bucket_missing", "the bucket absent does not exist");
  }

  @Test
  void aRedirectNamesTheBucketsRegion() {
    relay.intercept(
        (request, onward) ->
            Reply.error(301, "PermanentRedirect", "").with("x-amz-bucket-region", "eu-west-1"));

    everyCallFails(bucket, "wrong_region", "the bucket is in eu-west-1, not in us-east-1");
  }

  @Test
  void aSignatureForAnotherRegionNamesTheBucketsRegion() {
    String message = "The region 'us-east-1' is wrong; expecting 'eu-west-1'";
    relay.intercept((request, onward) -> Reply.error(400, "AuthorizationHeaderMalformed", message));

    everyCallFails(bucket, "wrong_region", "Set --region, or AWS_REGION, to eu-west-1.");
  }

  @Test
  void expiredCredentialsAreCalledThat() {
    relay.intercept((request, onward) -> Reply.error(400, "ExpiredToken", "Expired: " + SECRET));

    everyCallFails(bucket, "credentials_expired", "the AWS credentials have expired");
  }

  @Test
  void aWrongSecretIsNotCalledDeniedAccess() {
    relay.intercept(
        (request, onward) -> Reply.error(403, "SignatureDoesNotMatch", "Got\n" + SECRET));

    everyCallFails(bucket, "credentials_rejected", "does not accept the credentials");
  }

  @Test
  void aServerThatIsGoneIsAnErrorThatMayPass() {
    relay.intercept(
        (request, onward) -> {
          throw new IOException("gone");
        });

    TrifoldException error = errorOf(() -> stores.list(bucket, ""));

    assertThat(error.kind()).isEqualTo(Kind.TRANSIENT);
    assertThat(error.code()).isEqualTo("s3_unavailable");
  }

  private void everyCallFails(Location root, String code, String words) {
    Location file = root.resolve("t/a");
    List<Runnable> calls =
        List.of(
            () -> stores.stat(file),
            () -> stores.open(file),
            () -> stores.read(file),
            () -> stores.read(file, 1, 2),
            () -> stores.list(file, ""),
            () -> stores.write(file, bytes("a")),
            () -> stores.createIfAbsent(file, bytes("a")),
            () ->
                stores.replaceIfUnchanged(
                    new StoredFile(file, 1, Instant.EPOCH, "t", false), bytes("a")),
            () -> stores.delete(List.of(file)));
    assertThat(calls)
        .map(RelayedStore::errorOf)
        .allSatisfy(
            error -> {
              assertThat(error.code()).as(error.getMessage()).isEqualTo(code);
              assertThat(error.kind()).isEqualTo(Kind.FAILED);
              assertThat(error)
                  .hasNoCause()
                  .hasMessageContaining(words)
                  .hasMessageNotContaining(SECRET);
            });
  }
}
