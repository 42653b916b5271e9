package dev.trifold.store.s3;

import dev.trifold.aws.AwsKeys;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Plugin;
import dev.trifold.settings.Section;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.CredentialVendor;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.store.VendingStore;
import dev.trifold.store.objects.ObjectStorage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** Amazon S3, and stores that speak its API. Credentials come from the AWS default chain. */
public final class S3Provider implements VendingStore {
  /** How the Java API finds it. */
  public static final class Factory implements Plugin {
    @Override
    public Section create(Environment environment, List<String> targets) {
      return new S3Provider(environment);
    }
  }

  private static final Setting<String> ENDPOINT =
      Setting.text(
          "s3.endpoint",
          "--s3-endpoint",
          "<url>",
          "An S3-compatible store. Default: AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL.");
  private static final Setting<Boolean> PATH_STYLE =
      Setting.toggle(
          "s3.path_style",
          "--s3-path-style",
          true,
          "Name the bucket in the path, not the host. Default: on for a custom endpoint.");
  private static final Setting<String> SSE =
      Setting.text(
          "s3.sse",
          "--s3-sse",
          "<kind>",
          "Encrypt writes with AES256, aws:kms or aws:kms:dsse. Default: the bucket's.");
  private static final Setting<String> KMS_KEY =
      Setting.text(
          "s3.sse_kms_key_id",
          "--s3-sse-kms-key-id",
          "<key>",
          "The KMS key to encrypt writes with.");
  private static final Setting<Boolean> REQUESTER_PAYS =
      Setting.toggle(
          "s3.requester_pays",
          "--s3-requester-pays",
          false,
          "Accept a requester-pays bucket's charges.");
  private static final Setting<Boolean> SINGLE_WRITER =
      Setting.toggle(
          "s3.single_writer",
          "--s3-single-writer",
          false,
          "Promise that no other process syncs these tables, on a store without conditional writes.");

  /** Empty for {@code off}, which takes back the role of a wider level. */
  private static final Setting<Optional<String>> VENDING_ROLE =
      new Setting<>("s3.vending_role_arn", S3Provider::vendingRole);

  private final Environment environment;

  public S3Provider(Environment environment) {
    this.environment = environment;
  }

  public static S3Settings settingsIn(Settings settings) {
    return new S3Settings(
        settings.get(AwsKeys.REGION),
        settings.get(ENDPOINT),
        settings.get(PATH_STYLE),
        settings.get(AwsKeys.ROLE_ARN),
        settings.get(SSE),
        settings.get(KMS_KEY),
        settings.get(REQUESTER_PAYS).orElse(false),
        settings.get(SINGLE_WRITER).orElse(false));
  }

  @Override
  public String name() {
    return "s3";
  }

  @Override
  public String scheme() {
    return "s3";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        AwsKeys.REGION,
        AwsKeys.ROLE_ARN,
        ENDPOINT,
        PATH_STYLE,
        SSE,
        KMS_KEY,
        REQUESTER_PAYS,
        SINGLE_WRITER,
        VENDING_ROLE);
  }

  @Override
  public void checkEach(Settings settings) {
    settingsIn(settings);
  }

  @Override
  public String locationHint() {
    return "s3://, with s3.endpoint if need be";
  }

  @Override
  public void checkLocation(Location location) {
    String bucket = location.authority();
    if (bucket.isEmpty()
        || !bucket
            .chars()
            .allMatch(c -> c < 128 && (Character.isLetterOrDigit(c) || ".-_".indexOf(c) >= 0))) {
      // Not quoted: s3a://key:secret@bucket is a form that Hadoop once took.
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "An S3 location has no valid bucket name.",
          "Write it like s3://bucket/orders, with no credentials in it.");
    }
    if (bucket.endsWith("--x-s3")) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          bucket
              + " is a directory bucket, whose listings are not sorted and cannot start at a name.",
          "Use a general purpose bucket.");
    }
  }

  @Override
  public boolean takes(Object credentials) {
    return credentials instanceof AwsCredentialsProvider;
  }

  @Override
  public Storage open(Settings settings) {
    return open(settingsIn(settings));
  }

  @Override
  public Storage open(Settings settings, Supplier<Lease> lease) {
    return new ObjectStorage(S3Objects.leasing(settingsIn(settings), lease));
  }

  @Override
  public Optional<String> readerSetup() {
    return Optional.of(
        "outside EMR and Glue, Spark needs --conf spark.hadoop.fs.s3.impl=org.apache.hadoop.fs.s3a.S3AFileSystem");
  }

  public ObjectStorage open(S3Settings settings) {
    return new ObjectStorage(new S3Objects(settings, environment));
  }

  @Override
  public boolean vends(Settings settings) {
    return settings.get(VENDING_ROLE).flatMap(role -> role).isPresent();
  }

  @Override
  public CredentialVendor openVendor(Settings settings) {
    return new StsVendor(
        settingsIn(settings),
        environment,
        settings.get(VENDING_ROLE).flatMap(role -> role).orElseThrow());
  }

  private static Optional<String> vendingRole(ConfigNode typed) {
    if (typed.text().matches("(?i)off|false|no")) {
      return Optional.empty();
    }
    if (!typed.text().matches("arn:[\\w-]+:\\S+")) {
      throw typed.invalid("Write it like arn:aws:iam::123456789012:role/lake-reader, or off.");
    }
    return Optional.of(typed.text());
  }
}
