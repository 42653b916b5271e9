package dev.trifold.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.conformance.stores.FakeServer;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.PercentEscapes;
import dev.trifold.storage.Storage;
import dev.trifold.store.StoreProvider;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The Blob API of an account with a hierarchical namespace, which Azurite lacks. Folders are blobs
 * that outlive their files, only empty ones can be deleted, and no path leads through a file. As
 * OneLake, it lists folders as blobs, and answers {@code startFrom} with nothing.
 */
final class FakeDataLake extends FakeServer {
  private static final int PAGE = 3;

  private record Blob(byte[] content, String etag, boolean isFolder, String modified) {}

  private final NavigableMap<String, Blob> blobs = new TreeMap<>();
  private final boolean oneLake;
  private final Storage storage;
  private int writes;

  FakeDataLake(boolean oneLake) {
    this.oneLake = oneLake;
    this.storage = provider(environment()).open(Settings.NONE);
  }

  @Override
  public Map<String, String> environment() {
    return Map.of(
        "AZURE_STORAGE_CONNECTION_STRING",
        "AccountName=%s;EndpointSuffix=%s;AccountKey=dGVzdA==;BlobEndpoint=%s/%1$s"
            .formatted(account(), domain(), url()));
  }

  @Override
  public StoreProvider provider(Map<String, String> environment) {
    return new AzureProvider(Environment.of(environment));
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Location newFolder() {
    return Location.parse(
        "abfss://Lake@" + account() + ".dfs." + domain() + "/" + UUID.randomUUID());
  }

  @Override
  protected Answer answer(Call call) {
    String container = "/" + account() + "/Lake";
    require(call.path().startsWith(container), "the container");
    require(call.header().apply("Authorization").startsWith("SharedKey "), "a signature");
    boolean listing = "list".equals(call.query().get("comp"));
    String name =
        listing
            ? call.query().get("prefix")
            : PercentEscapes.decode(call.path().substring(container.length() + 1));
    List<String> above = new ArrayList<>();
    for (int slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1)) {
      above.add(name.substring(0, slash));
    }
    if (above.stream().map(blobs::get).anyMatch(blob -> blob != null && !blob.isFolder())) {
      return error(409, "PathConflict");
    }
    if (listing) {
      return list(call, name);
    }
    require(call.query().isEmpty(), "no parameters");
    Blob blob = blobs.get(name);
    if (call.method().equals("PUT")) {
      return put(call, name, above);
    }
    if (blob == null) {
      return error(404, "BlobNotFound");
    }
    Map<String, String> headers =
        new HashMap<>(Map.of("ETag", '"' + blob.etag() + '"', "Last-Modified", blob.modified()));
    if (blob.isFolder()) {
      headers.put("x-ms-meta-hdi_isfolder", "true");
    }
    switch (call.method()) {
      case "HEAD" -> {
        headers.put("Content-Length", Integer.toString(blob.content().length));
        return new Answer(200, headers, new byte[0]);
      }
      case "DELETE" -> {
        if (!blobs.subMap(name + "/", name + "0").isEmpty()) {
          return error(409, "DirectoryIsNotEmpty");
        }
        blobs.remove(name);
        return new Answer(202, Map.of(), new byte[0]);
      }
      default -> {
        return range(blob.content(), call.header().apply("x-ms-range"), headers)
            .orElseGet(() -> error(416, "InvalidRange"));
      }
    }
  }

  private Answer put(Call call, String name, List<String> above) {
    require(md5(call.body()).equals(call.header().apply("Content-MD5")), "the content's digest");
    Blob old = blobs.get(name);
    String expected = call.header().apply("If-Match");
    if (old != null && "*".equals(call.header().apply("If-None-Match"))) {
      return error(409, "BlobAlreadyExists");
    }
    if (expected != null && (old == null || !expected.equals('"' + old.etag() + '"'))) {
      return error(412, "ConditionNotMet");
    }
    String now =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(Instant.now().atOffset(ZoneOffset.UTC));
    above.forEach(folder -> blobs.putIfAbsent(folder, new Blob(new byte[0], "0x0", true, now)));
    blobs.put(name, new Blob(call.body(), "0x" + ++writes, false, now));
    return new Answer(201, Map.of("ETag", "\"0x" + writes + "\""), new byte[0]);
  }

  private Answer list(Call call, String prefix) {
    String from = call.query().getOrDefault("startFrom", "");
    int skipped = Integer.parseInt(call.query().getOrDefault("marker", "0"));
    List<String> names =
        blobs.tailMap(from).keySet().stream()
            .filter(name -> name.startsWith(prefix) && name.indexOf('/', prefix.length()) < 0)
            .filter(name -> !oneLake || from.isEmpty())
            .toList();
    int end = skipped == 0 ? Math.min(PAGE, names.size()) : names.size();
    var xml = new StringBuilder("<EnumerationResults><Blobs>");
    for (String name : names.subList(skipped, end)) {
      Blob blob = blobs.get(name);
      String escaped = name.replace("&", "&amp;");
      boolean marked = blob.isFolder() && "metadata".equals(call.query().get("include"));
      xml.append(
          blob.isFolder() && !oneLake
              ? "<BlobPrefix><Name>" + escaped + "/</Name></BlobPrefix>"
              : ("<Blob><Name>%s</Name><Properties><Last-Modified>%s</Last-Modified><Etag>%s</Etag>"
                      + "<Content-Length>%d</Content-Length></Properties><Metadata>%s</Metadata></Blob>")
                  .formatted(
                      escaped,
                      blob.modified(),
                      blob.etag(),
                      blob.content().length,
                      marked ? "<hdi_isfolder>true</hdi_isfolder>" : ""));
    }
    xml.append("</Blobs>")
        .append(end < names.size() ? "<NextMarker>" + end + "</NextMarker>" : "<NextMarker/>")
        .append("</EnumerationResults>");
    return new Answer(
        200, Map.of("Content-Type", "application/xml"), xml.toString().getBytes(UTF_8));
  }

  private String account() {
    return oneLake ? "onelake" : "account";
  }

  private String domain() {
    return oneLake ? "fabric.microsoft.com" : "core.windows.net";
  }

  private static Answer error(int status, String code) {
    return new Answer(
        status,
        Map.of("x-ms-error-code", code, "Content-Type", "application/xml"),
        ("<Error><Code>" + code + "</Code></Error>").getBytes(UTF_8));
  }
}
