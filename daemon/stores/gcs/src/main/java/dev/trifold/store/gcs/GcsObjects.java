package dev.trifold.store.gcs;

import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.InputStreamContent;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.StorageObject;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.StoreCall;
import dev.trifold.store.StoreCall.Action;
import dev.trifold.store.objects.ObjectBody;
import dev.trifold.store.objects.ObjectClient;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON API's requests. */
final class GcsObjects implements ObjectClient {
  private static final String FIELDS = "name,size,generation,timeCreated";

  private interface Request<T> {
    T send() throws IOException;
  }

  private final Optional<GcsSignIn> signIn;
  private final Storage.Objects objects;

  GcsObjects(String endpoint, Optional<GcsSignIn> signIn) {
    this.signIn = signIn;
    this.objects =
        new Storage.Builder(
                new NetHttpTransport(),
                GsonFactory.getDefaultInstance(),
                request -> prepare(request, signIn))
            .setRootUrl(endpoint + "/")
            .setApplicationName("trifold")
            .build()
            .objects();
  }

  @Override
  public Optional<Chunk> get(Location file, long offset, int length) {
    try {
      return Optional.of(signedIn(() -> download(file, offset, length)));
    } catch (IOException e) {
      if (GcsErrors.statusOf(e) == 416) {
        return Optional.empty();
      }
      throw GcsErrors.isMissing(e)
          ? TrifoldException.notFound(file)
          : explain(Action.READ, file, e);
    }
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    try {
      Storage.Objects.Get request = objects.get(file.authority(), ObjectClient.keyOf(file));
      return Optional.of(entryOf(file, signedIn(request.setFields(FIELDS)::execute)));
    } catch (IOException e) {
      if (GcsErrors.isMissing(e)) {
        return Optional.empty();
      }
      throw explain(Action.READ, file, e);
    }
  }

  @Override
  public List<StoredFile> list(Location folder, String from) {
    String prefix = ObjectClient.prefixOf(folder);
    List<StoredFile> entries = new ArrayList<>();
    try {
      Storage.Objects.List request =
          objects
              .list(folder.authority())
              .setPrefix(prefix)
              .setDelimiter("/")
              .setStartOffset(from.isEmpty() ? null : prefix + from)
              .setFields("nextPageToken,prefixes,items(" + FIELDS + ")");
      do {
        Objects page = signedIn(request::execute);
        for (StorageObject object : orNone(page.getItems())) {
          entries.add(entryOf(folder.resolve(object.getName().substring(prefix.length())), object));
        }
        for (String child : orNone(page.getPrefixes())) {
          entries.add(
              StoredFile.folder(
                  folder.resolve(child.substring(prefix.length(), child.length() - 1))));
        }
        request.setPageToken(page.getNextPageToken());
      } while (request.getPageToken() != null);
    } catch (IOException e) {
      throw explain(Action.LIST, folder, e);
    }
    return entries;
  }

  @Override
  public boolean put(Location file, ObjectBody body, Precondition precondition) {
    try {
      signedIn(() -> upload(file, body, precondition));
      return true;
    } catch (IOException e) {
      // An organization's policy is refused with a 412 too.
      boolean unmet =
          GcsErrors.statusOf(e) == 412 && !String.valueOf(e.getMessage()).contains("orgPolicy");
      if (unmet && !(precondition instanceof Precondition.None)) {
        return false;
      }
      throw explain(Action.WRITE, file, e);
    }
  }

  @Override
  public void delete(List<Location> files) {
    Location file = files.get(0);
    try {
      signedIn(objects.delete(file.authority(), ObjectClient.keyOf(file))::executeUnparsed)
          .ignore();
    } catch (IOException e) {
      if (!GcsErrors.isMissing(e)) {
        throw explain(Action.DELETE, file, e);
      }
    }
  }

  private Chunk download(Location file, long offset, int length) throws IOException {
    Storage.Objects.Get request = objects.get(file.authority(), ObjectClient.keyOf(file));
    // A range of gzipped bytes could not be unpacked. Asked like this, the service unpacks an
    // object that is stored so, and sends all of it.
    request
        .getRequestHeaders()
        .setAcceptEncoding(null)
        .setRange("bytes=" + offset + "-" + (offset + length - 1));
    HttpResponse reply = request.executeMedia();
    byte[] bytes;
    try (InputStream in = reply.getContent()) {
      bytes = in == null ? new byte[0] : in.readAllBytes();
    }
    String generation =
        String.valueOf(reply.getHeaders().getFirstHeaderStringValue("x-goog-generation"));
    String range = reply.getHeaders().getContentRange();
    if (range == null) {
      int from = (int) Math.min(offset, bytes.length);
      return new Chunk(ByteBuffer.wrap(bytes, from, bytes.length - from), generation, bytes.length);
    }
    long size = Long.parseLong(range.substring(range.indexOf('/') + 1));
    if (bytes.length != Math.min(length, size - offset)) {
      throw new EOFException("the reply broke off");
    }
    return new Chunk(ByteBuffer.wrap(bytes), generation, size);
  }

  private StorageObject upload(Location file, ObjectBody body, Precondition precondition)
      throws IOException {
    Storage.Objects.Insert request =
        objects
            .insert(
                file.authority(),
                new StorageObject().setName(ObjectClient.keyOf(file)).setMd5Hash(body.md5()),
                new InputStreamContent("application/octet-stream", body.open())
                    .setLength(body.length()))
            .setFields("generation");
    if (precondition instanceof Precondition.Tagged tagged) {
      request.setIfGenerationMatch(Long.parseLong(tagged.tag()));
    } else if (precondition instanceof Precondition.Absent) {
      request.setIfGenerationMatch(0L);
    }
    request.setDisableGZipContent(true).getMediaHttpUploader().setDirectUploadEnabled(true);
    return request.execute();
  }

  /** A request that got a 401 did nothing, so it can be sent again with a new token. */
  private <T> T signedIn(Request<T> request) throws IOException {
    try {
      return request.send();
    } catch (IOException e) {
      if (GcsErrors.statusOf(e) != 401 || signIn.isEmpty()) {
        throw e;
      }
      signIn.get().renew();
      return request.send();
    }
  }

  private static void prepare(HttpRequest request, Optional<GcsSignIn> signIn) {
    request
        .setConnectTimeout(5_000)
        .setReadTimeout(30_000)
        .setNumberOfRetries(0)
        .setFollowRedirects(false)
        .setLoggingEnabled(false);
    signIn.ifPresent(
        caller ->
            caller
                .headers()
                .forEach(
                    (name, values) -> request.getHeaders().put(name, new ArrayList<>(values))));
  }

  private static TrifoldException explain(Action action, Location location, IOException e) {
    return GcsErrors.explain(new StoreCall(action, location), e);
  }

  /** Each write makes a new object, while its time of update also moves with its metadata. */
  private static StoredFile entryOf(Location file, StorageObject object) {
    return new StoredFile(
        file,
        object.getSize().longValueExact(),
        Instant.ofEpochMilli(object.getTimeCreated().getValue()),
        object.getGeneration().toString(),
        false);
  }

  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
