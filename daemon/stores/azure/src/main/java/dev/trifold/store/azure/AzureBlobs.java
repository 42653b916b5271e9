package dev.trifold.store.azure;

import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.models.BlobDownloadHeaders;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.StoreCall;
import dev.trifold.store.StoreCall.Action;
import dev.trifold.store.azure.AzureContainers.Container;
import dev.trifold.store.objects.ObjectBody;
import dev.trifold.store.objects.ObjectClient;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Blob API's requests. With a hierarchical namespace a folder is a blob too, and only its
 * metadata tells it from an empty file.
 */
final class AzureBlobs implements ObjectClient {
  private static final Set<String> FOLDER_STAYS =
      Set.of("DirectoryIsNotEmpty", "DirectoryNotEmpty", "OperationNotSupportedOnDirectory");
  private static final int SLOWEST_BYTES_PER_SECOND = 256 << 10;

  private final AzureContainers containers;

  AzureBlobs(AzureContainers containers) {
    this.containers = containers;
  }

  @Override
  public Optional<Chunk> get(Location file, long offset, int length) {
    BlobClient blob = blobOf(file);
    var bytes = new ByteArrayOutputStream();
    BlobDownloadHeaders reply;
    try {
      reply =
          blob.downloadStreamWithResponse(
                  bytes,
                  new BlobRange(offset, (long) length),
                  new DownloadRetryOptions().setMaxRetryRequests(0),
                  null,
                  false,
                  null,
                  Context.NONE)
              .getDeserializedHeaders();
    } catch (RuntimeException e) {
      if (AzureErrors.statusOf(e) == 416) {
        return Optional.empty();
      }
      throw isMissing(file, e) ? TrifoldException.notFound(file) : explain(Action.READ, file, e);
    }
    String range = reply.getContentRange();
    long size =
        range == null ? bytes.size() : Long.parseLong(range.substring(range.indexOf('/') + 1));
    if ((range == null && offset > 0 && size > 0)
        || bytes.size() < Math.min(length, size - offset)) {
      throw new StoreCall(Action.READ, file).unavailable("the reply was not the range asked for");
    }
    return Optional.of(new Chunk(ByteBuffer.wrap(bytes.toByteArray()), tag(reply.getETag()), size));
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    BlobClient blob = blobOf(file);
    try {
      BlobProperties found = blob.getProperties();
      return isFolder(found.getMetadata())
          ? Optional.empty()
          : Optional.of(
              new StoredFile(
                  file,
                  found.getBlobSize(),
                  found.getLastModified().toInstant(),
                  tag(found.getETag()),
                  false));
    } catch (RuntimeException e) {
      if (isMissing(file, e)) {
        return Optional.empty();
      }
      throw explain(Action.READ, file, e);
    }
  }

  @Override
  public List<StoredFile> list(Location folder, String from) {
    Container container = containers.of(folder);
    String prefix = ObjectClient.prefixOf(folder);
    var options =
        new ListBlobsOptions()
            .setPrefix(prefix.isEmpty() ? null : prefix)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    // OneLake has answered this with an empty list, which would hide commits.
    if (!from.isEmpty() && !container.account().isOneLake()) {
      options.setStartFrom(prefix + from);
    }
    List<StoredFile> entries = new ArrayList<>();
    try {
      for (BlobItem item : container.client().listBlobsByHierarchy("/", options, null)) {
        entries.add(entryOf(folder, item.getName().substring(prefix.length()), item));
      }
    } catch (RuntimeException e) {
      // A listing that breaks off is never passed on as a whole one.
      if (!entries.isEmpty() || !(AzureErrors.isMissing(e) || leadsThroughAFile(folder, e))) {
        throw explain(Action.LIST, folder, e);
      }
    }
    return entries;
  }

  @Override
  public boolean put(Location file, ObjectBody body, Precondition precondition) {
    BlobClient blob = blobOf(file);
    var conditions = new BlobRequestConditions();
    if (precondition instanceof Precondition.Tagged tagged) {
      conditions.setIfMatch('"' + tagged.tag() + '"');
    } else if (precondition instanceof Precondition.Absent) {
      conditions.setIfNoneMatch("*");
    }
    // The wait for a reply starts with the upload's first byte.
    Duration patience =
        AzureContainers.SILENCE.plusSeconds(body.length() / SLOWEST_BYTES_PER_SECOND);
    try {
      blob.getBlockBlobClient()
          .uploadWithResponse(
              new BlockBlobSimpleUploadOptions(BinaryData.fromStream(body.open(), body.length()))
                  .setContentMd5(Base64.getDecoder().decode(body.md5()))
                  .setRequestConditions(conditions),
              null,
              new Context("azure-response-timeout", patience));
      return true;
    } catch (RuntimeException e) {
      boolean unmet =
          Set.of("ConditionNotMet", "BlobAlreadyExists", "PathAlreadyExists")
                  .contains(AzureErrors.codeOf(e))
              || (precondition instanceof Precondition.Tagged && AzureErrors.isMissing(e));
      if (unmet && !(precondition instanceof Precondition.None)) {
        return false;
      }
      // A hierarchical namespace can also refuse one of two plain puts that race.
      throw unmet
          ? new StoreCall(Action.WRITE, file).unavailable("another write to it came between")
          : explain(Action.WRITE, file, e);
    }
  }

  @Override
  public void delete(List<Location> files) {
    Location file = files.get(0);
    BlobClient blob = blobOf(file);
    try {
      blob.delete();
    } catch (RuntimeException e) {
      if (!FOLDER_STAYS.contains(AzureErrors.codeOf(e)) && !isMissing(file, e)) {
        throw explain(Action.DELETE, file, e);
      }
    }
  }

  private BlobClient blobOf(Location file) {
    return containers.of(file).client().getBlobClient(ObjectClient.keyOf(file));
  }

  private boolean isMissing(Location file, RuntimeException e) {
    return AzureErrors.isMissing(e) || leadsThroughAFile(file.parent(), e);
  }

  /** A hierarchical namespace refuses a path that takes a file for a folder. */
  private boolean leadsThroughAFile(Location folder, RuntimeException e) {
    int status = AzureErrors.statusOf(e);
    if (status == 400 || status == 409) {
      for (Location above = folder; !above.path().isEmpty(); above = above.parent()) {
        try {
          return !isFolder(blobOf(above).getProperties().getMetadata());
        } catch (RuntimeException unseen) {
          if (AzureErrors.statusOf(unseen) / 100 != 4) {
            throw explain(Action.READ, above, unseen);
          }
        }
      }
    }
    return false;
  }

  private TrifoldException explain(Action action, Location location, RuntimeException e) {
    return AzureErrors.explain(
        new StoreCall(action, location), containers.of(location).account(), e);
  }

  private static StoredFile entryOf(Location folder, String name, BlobItem item) {
    if (name.endsWith("/")) {
      return StoredFile.folder(folder.resolve(name.substring(0, name.length() - 1)));
    }
    if (item.isPrefix() || isFolder(item.getMetadata())) {
      return StoredFile.folder(folder.resolve(name));
    }
    BlobItemProperties found = item.getProperties();
    return new StoredFile(
        folder.resolve(name),
        found.getContentLength(),
        found.getLastModified().toInstant(),
        tag(found.getETag()),
        false);
  }

  private static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null
        && metadata.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getKey().equalsIgnoreCase("hdi_isfolder")
                        && "true".equalsIgnoreCase(entry.getValue()));
  }

  /** An ETag is quoted in a header, and not in a listing. */
  private static String tag(String etag) {
    return etag.replace("\"", "");
  }
}
