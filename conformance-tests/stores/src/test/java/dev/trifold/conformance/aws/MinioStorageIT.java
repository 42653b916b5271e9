package dev.trifold.conformance.aws;

import dev.trifold.cli.logging.Logging;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StorageContract;
import dev.trifold.store.objects.ObjectStorage;
import dev.trifold.store.s3.S3Provider;
import dev.trifold.testing.Minio;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.services.s3.S3Client;

/** The contract on a server that decides races with no help from {@link AtomicIfMatch}. */
@Tag("minio")
class MinioStorageIT extends StorageContract {
  private static final String KEY_PROPERTY = "aws.accessKeyId";
  private static final String SECRET_PROPERTY = "aws.secretAccessKey";

  @TempDir static Path folder;
  @AutoClose private static Minio minio;

  @AutoClose
  private final ObjectStorage storage =
      new S3Provider(Environment.ofProcess()).open(S3Server.settings(minio.endpoint(), false));

  private final Location root = Location.parse("s3://lake/" + UUID.randomUUID());

  @BeforeAll
  static void makeBucket() throws Exception {
    Logging.configure(false, false, false);
    minio = new Minio(folder);
    try (S3Client client =
        PlainS3.client(
            minio.endpoint(), AwsBasicCredentials.create(Minio.ROOT_KEY, Minio.ROOT_SECRET))) {
      client.createBucket(bucket -> bucket.bucket("lake"));
    }
    // These come before the keys in the environment, which are too short for MinIO.
    System.setProperty(KEY_PROPERTY, Minio.ROOT_KEY);
    System.setProperty(SECRET_PROPERTY, Minio.ROOT_SECRET);
  }

  @AfterAll
  static void forgetKeys() {
    System.clearProperty(KEY_PROPERTY);
    System.clearProperty(SECRET_PROPERTY);
  }

  @Override
  @Test
  @Disabled("MinIO 2025.01.20 ignores If-Match on a missing key, which docs/reference/s3.md states")
  protected void replacesNothingThatWasDeleted() {
    super.replacesNothingThatWasDeleted();
  }

  @Override
  protected Storage storage() {
    return storage;
  }

  @Override
  protected Location root() {
    return root;
  }
}
