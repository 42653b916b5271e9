package dev.trifold.store.s3;

import dev.trifold.aws.AwsCall;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.storage.TaggedBytes;
import dev.trifold.store.s3.S3Connection.Access;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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

/** Objects in buckets. A folder is a prefix, and exists while it holds an object. */
public final class S3Storage implements Storage, AutoCloseable {
  private static final int MAX_KEYS_IN_A_DELETE = 1000;

  private final S3Connection s3;
  private final ObjectPuts uploads;
  private final ConditionalWrites conditional;
  private final Set<String> bucketsThatExist = ConcurrentHashMap.newKeySet();

  public S3Storage(S3Settings settings, Environment environment) {
    this.s3 = new S3Connection(settings, environment);
    this.uploads = new ObjectPuts(s3);
    this.conditional = new ConditionalWrites(s3, uploads, this);
  }

  @Override
  public InputStream open(Location file) {
    return new ResumingStream(s3, file);
  }

  @Override
  public byte[] read(Location file) {
    return s3.call(Access.READ, file, () -> s3.client().getObjectAsBytes(s3.get(file).build()))
        .asByteArrayUnsafe();
  }

  @Override
  public byte[] read(Location file, long offset, int length) {
    return range(file, offset, length).bytes();
  }

  @Override
  public TaggedBytes readTagged(Location file, int length) {
    return range(file, 0, length);
  }

  private TaggedBytes range(Location file, long offset, int length) {
    // HTTP has no empty range.
    String range = "bytes=" + offset + "-" + (offset + Math.max(1, length) - 1);
    try {
      ResponseBytes<GetObjectResponse> reply =
          s3.client().getObjectAsBytes(s3.get(file).range(range).build());
      byte[] bytes = reply.asByteArrayUnsafe();
      // A server may answer a range with the whole object.
      int from = reply.response().contentRange() == null ? (int) Math.min(offset, bytes.length) : 0;
      byte[] wanted =
          from == 0 && bytes.length <= length
              ? bytes
              : Arrays.copyOfRange(bytes, from, from + Math.min(length, bytes.length - from));
      return new TaggedBytes(file, wanted, tag(reply.response().eTag()));
    } catch (SdkException e) {
      if (AwsCall.statusOf(e) == 416) {
        return new TaggedBytes(file, new byte[0], "");
      }
      throw s3.explain(Access.READ, file, e);
    }
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    if (file.path().isEmpty()) {
      return Optional.empty();
    }
    try {
      HeadObjectResponse head =
          s3.client()
              .headObject(
                  request ->
                      request
                          .bucket(file.authority())
                          .key(S3Connection.key(file))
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
    String prefix = folder.path().isEmpty() ? "" : S3Connection.key(folder) + "/";
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(folder.authority())
            .prefix(prefix)
            .delimiter("/")
            .startAfter(startAfter.isEmpty() ? null : prefix + startAfter)
            .encodingType(EncodingType.URL)
            .requestPayer(s3.payer())
            .build();
    // S3 sorts a folder as if its name ended in a slash, so the order is made here.
    NavigableMap<String, StoredFile> entries = new TreeMap<>();
    try {
      for (ListObjectsV2Response page : s3.client().listObjectsV2Paginator(request)) {
        for (S3Object object : page.contents()) {
          String name = object.key().substring(prefix.length());
          entries.put(
              name,
              new StoredFile(
                  folder.resolve(name),
                  object.size(),
                  object.lastModified(),
                  tag(object.eTag()),
                  false));
        }
        for (CommonPrefix child : page.commonPrefixes()) {
          String name = child.prefix().substring(prefix.length(), child.prefix().length() - 1);
          entries.put(name, StoredFile.folder(folder.resolve(name)));
        }
      }
    } catch (SdkException e) {
      throw s3.explain(Access.LIST, folder, e);
    }
    bucketsThatExist.add(folder.authority());
    entries.remove(ConditionProbe.NAME);
    // This also drops the folder's own marker object, whose name is empty.
    return List.copyOf(entries.tailMap(startAfter, false).values());
  }

  @Override
  public void write(Location file, byte[] content) {
    try {
      uploads.put(file, content, Condition.NONE);
    } catch (SdkException e) {
      throw s3.explain(Access.WRITE, file, e);
    }
  }

  @Override
  public void stream(Location file, Content content) {
    try {
      uploads.stream(file, content, Condition.NONE);
    } catch (SdkException e) {
      throw s3.explain(Access.WRITE, file, e);
    }
  }

  @Override
  public void splice(Location file, Spliced content, SplicingStream.Ranges ranges) {
    try {
      uploads.splice(file, content, ranges, Condition.NONE);
    } catch (SdkException e) {
      throw s3.explain(Access.WRITE, file, e);
    }
  }

  @Override
  public boolean createIfAbsent(Location file, byte[] content) {
    return conditional.put(file, content, Condition.ABSENT);
  }

  @Override
  public boolean replaceIfUnchanged(StoredFile seen, byte[] content) {
    return conditional.put(seen.location(), content, Condition.tagged(seen.tag()));
  }

  @Override
  public void delete(Collection<Location> files) {
    Map<String, List<Location>> byBucket =
        files.stream()
            .filter(file -> !file.path().isEmpty())
            .collect(Collectors.groupingBy(Location::authority));
    for (List<Location> all : byBucket.values()) {
      for (int from = 0; from < all.size(); from += MAX_KEYS_IN_A_DELETE) {
        deleteBatch(all.subList(from, Math.min(all.size(), from + MAX_KEYS_IN_A_DELETE)));
      }
    }
  }

  @Override
  public void close() {
    s3.close();
  }

  /** A reply to HEAD has no body, so only a GET tells a missing key from a missing bucket. */
  private boolean isMissing(Location file) {
    try {
      read(file, 0, 1);
      return false;
    } catch (TrifoldException e) {
      if (e.kind() != Kind.NOT_FOUND) {
        throw e;
      }
      bucketsThatExist.add(file.authority());
      return true;
    }
  }

  private void deleteBatch(List<Location> files) {
    Location first = files.get(0);
    List<ObjectIdentifier> keys =
        files.stream()
            .map(file -> ObjectIdentifier.builder().key(S3Connection.key(file)).build())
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
