package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.store.objects.ObjectBody;
import dev.trifold.store.objects.ObjectClient;
import dev.trifold.store.objects.Retry;
import dev.trifold.store.s3.S3Connection.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3's requests. A folder is a prefix, and exists while it holds an object. */
final class S3Objects implements ObjectClient {
  private static final int MAX_KEYS_IN_A_DELETE = 1000;

  private final S3Connection s3;
  private final ConditionProbe probe;
  private final Object[] locks = Stream.generate(Object::new).limit(64).toArray();

  private final Set<String> bucketsThatExist = ConcurrentHashMap.newKeySet();

  private final Set<String> bucketsOfEqualParts = ConcurrentHashMap.newKeySet();

  S3Objects(S3Settings settings, Environment environment) {
    this.s3 = new S3Connection(settings, environment);
    this.probe = new ConditionProbe(this::send, this::delete);
  }

  static S3Objects leasing(S3Settings settings, Supplier<Lease> lease) {
    AwsCredentialsProvider lent =
        () -> {
          Lease current = lease.get();
          return AwsSessionCredentials.create(
              current.require("s3.access-key-id"),
              current.require("s3.secret-access-key"),
              current.require("s3.session-token"));
        };
    return new S3Objects(settings.withoutRole(), new Environment(Map.of(), List.of(lent)));
  }

  @Override
  public Optional<Chunk> get(Location file, long offset, int length) {
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    try {
      ResponseBytes<GetObjectResponse> reply =
          s3.client().getObjectAsBytes(s3.get(file).range(range).build());
      byte[] bytes = reply.asByteArrayUnsafe();
      String sent = reply.response().contentRange();
      // A server may answer a range with the whole object.
      int from = sent == null ? (int) Math.min(offset, bytes.length) : 0;
      long size =
          sent == null ? bytes.length : Long.parseLong(sent.substring(sent.indexOf('/') + 1));
      return Optional.of(
          new Chunk(
              ByteBuffer.wrap(bytes, from, bytes.length - from),
              tag(reply.response().eTag()),
              size));
    } catch (SdkException e) {
      if (AwsCall.statusOf(e) == 416) {
        return Optional.empty();
      }
      throw s3.explain(Access.READ, file, e);
    }
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    try {
      HeadObjectResponse head =
          s3.client()
              .headObject(
                  request ->
                      request
                          .bucket(file.authority())
                          .key(ObjectClient.keyOf(file))
                          .requestPayer(s3.payer()));
      bucketsThatExist.add(file.authority());
      return Optional.of(
          new StoredFile(file, head.contentLength(), head.lastModified(), tag(head.eTag()), false));
    } catch (SdkException e) {
      int status = AwsCall.statusOf(e);
      if (status / 100 == 4 && (status != 404 || !bucketsThatExist.contains(file.authority()))) {
        if (isMissing(file)) {
          return Optional.empty();
        }
      }
      if (status == 404) {
        return Optional.empty();
      }
      throw s3.explain(Access.READ, file, e);
    }
  }

  @Override
  public List<StoredFile> list(Location folder, String startAfter) {
    String prefix = ObjectClient.prefixOf(folder);
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(folder.authority())
            .prefix(prefix)
            .delimiter("/")
            .startAfter(startAfter.isEmpty() ? null : prefix + startAfter)
            .encodingType(EncodingType.URL)
            .requestPayer(s3.payer())
            .build();
    List<StoredFile> entries = new ArrayList<>();
    try {
      for (ListObjectsV2Response page : s3.client().listObjectsV2Paginator(request)) {
        for (S3Object object : page.contents()) {
          String name = object.key().substring(prefix.length());
          entries.add(
              new StoredFile(
                  folder.resolve(name),
                  object.size(),
                  object.lastModified(),
                  tag(object.eTag()),
                  false));
        }
        for (CommonPrefix child : page.commonPrefixes()) {
          String name = child.prefix().substring(prefix.length(), child.prefix().length() - 1);
          entries.add(StoredFile.folder(folder.resolve(name)));
        }
      }
    } catch (SdkException e) {
      throw s3.explain(Access.LIST, folder, e);
    }
    bucketsThatExist.add(folder.authority());
    entries.removeIf(entry -> entry.name().equals(ConditionProbe.NAME));
    return entries;
  }

  @Override
  public boolean put(Location file, ObjectBody body, Precondition precondition) {
    if (precondition instanceof Precondition.None) {
      return send(file, body, precondition);
    }
    if (s3.settings().singleWriter()) {
      // Right among this process's threads, and only among them.
      synchronized (locks[Math.floorMod(file.hashCode(), locks.length)]) {
        return precondition.holdsFor(stat(file)) && send(file, body, new Precondition.None());
      }
    }
    probe.require(precondition, file.parent());
    return send(file, body, precondition);
  }

  @Override
  public void upload(
      Location file, Storage.Spliced content, SplicingStream.Ranges ranges, Retry retry) {
    var upload =
        new MultipartUpload(
            s3, retry, file, ranges, bucketsOfEqualParts.contains(file.authority()));
    boolean completed;
    try {
      content.writeTo(upload);
      completed =
          upload.complete(whole -> retry.call(() -> send(file, whole, new Precondition.None())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      upload.abort();
    }
    if (!completed) {
      bucketsOfEqualParts.add(file.authority());
      upload(file, content, ranges, retry);
    }
  }

  @Override
  public int filesInADelete() {
    return MAX_KEYS_IN_A_DELETE;
  }

  private boolean send(Location file, ObjectBody body, Precondition precondition) {
    try {
      s3.client()
          .putObject(
              request ->
                  request
                      .bucket(file.authority())
                      .key(ObjectClient.keyOf(file))
                      .contentMD5(body.md5())
                      .ifNoneMatch(precondition instanceof Precondition.Absent ? "*" : null)
                      .ifMatch(
                          precondition instanceof Precondition.Tagged tagged
                              ? '"' + tagged.tag() + '"'
                              : null)
                      .serverSideEncryption(s3.settings().sse().orElse(null))
                      .ssekmsKeyId(s3.settings().sseKmsKeyId().orElse(null))
                      .requestPayer(s3.payer()),
              S3Connection.content(body));
      return true;
    } catch (SdkException e) {
      int status = AwsCall.statusOf(e);
      if (precondition instanceof Precondition.None) {
        throw s3.explain(Access.WRITE, file, e);
      }
      // A replace of an object that is gone answers 404, and not 412.
      if (status == 412 || AwsCall.codeOf(e).equals("NoSuchKey")) {
        return false;
      }
      if (status == 501) {
        throw ConditionProbe.ignored(precondition, file);
      }
      throw status == 409
          ? Access.WRITE.of(file).unavailable("other writes to it kept conflicting")
          : s3.explain(Access.WRITE, file, e);
    }
  }

  @Override
  public void close() {
    s3.close();
  }

  /** A reply to HEAD has no body, so only a GET tells a missing key from a missing bucket. */
  private boolean isMissing(Location file) {
    try {
      get(file, 0, 1);
      return false;
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NOT_FOUND) {
        throw e;
      }
      bucketsThatExist.add(file.authority());
      return true;
    }
  }

  @Override
  public void delete(List<Location> files) {
    Location first = files.get(0);
    List<ObjectIdentifier> keys =
        files.stream()
            .map(file -> ObjectIdentifier.builder().key(ObjectClient.keyOf(file)).build())
            .toList();
    DeleteObjectsRequest request =
        DeleteObjectsRequest.builder()
            .bucket(first.authority())
            .delete(delete -> delete.objects(keys).quiet(true))
            .requestPayer(s3.payer())
            .build();
    // The reply is 200 even if single keys failed.
    for (S3Error error :
        s3.call(Access.DELETE, first, () -> s3.client().deleteObjects(request)).errors()) {
      if (!"NoSuchKey".equals(error.code())) {
        throw s3.explain(
            Access.DELETE,
            new Location(first.scheme(), first.authority(), "/" + error.key()),
            S3Exception.builder()
                .statusCode("AccessDenied".equals(error.code()) ? 403 : 500)
                .awsErrorDetails(AwsErrorDetails.builder().errorCode(error.code()).build())
                .build());
      }
    }
  }

  /** Some stores quote an ETag in a header and not in a listing. */
  private static String tag(@Nullable String etag) {
    return etag == null ? "" : etag.replace("\"", "");
  }
}
