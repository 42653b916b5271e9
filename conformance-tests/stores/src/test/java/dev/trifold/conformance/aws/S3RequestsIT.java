package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.conformance.aws.S3Relay.Reply;
import dev.trifold.conformance.aws.S3Relay.Request;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.s3.S3Provider;
import dev.trifold.store.s3.S3Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class S3RequestsIT extends RelayedStore {
  private final Location file = bucket.resolve("t/file");

  @Test
  void listsEveryPageInOrderOfNames() {
    List<String> names = List.of("a", "a-b", "a.b", "b 1%20+é", "c", "d", "e");
    for (String name : names) {
      stores.write(bucket.resolve("t/" + name + (name.length() == 1 ? "/inner" : "")), bytes(name));
    }
    relay.intercept(
        (request, onward) ->
            onward.send(
                new Request(
                    request.method(),
                    URI.create(request.uri() + "&max-keys=2"),
                    request.headers(),
                    request.body())));
    requests();

    assertThat(stores.list(file.parent(), "")).map(StoredFile::name).isEqualTo(names);
    assertThat(requests()).hasSizeGreaterThan(3).containsOnly("LIST t/");
    assertThat(stores.list(file.parent(), "a"))
        .map(StoredFile::name)
        .isEqualTo(names.subList(1, 7));
    assertThat(relay.takeRequests().get(0).query()).containsEntry("start-after", "t/a");
  }

  @Test
  void deletesAThousandKeysInEachRequest() {
    stores.write(bucket.resolve("t/1000"), bytes("last"));
    requests();

    stores.delete(IntStream.rangeClosed(0, 1000).mapToObj(i -> bucket.resolve("t/" + i)).toList());

    assertThat(requests()).containsExactly("POST delete", "POST delete");
    assertThat(stores.list(file.parent(), "")).isEmpty();
  }

  @Test
  void reportsAKeyThatABatchDidNotDelete() {
    relay.intercept(
        (request, onward) ->
            Reply.xml(
                200,
                "<DeleteResult><Error><Key>t/file</Key><Code>AccessDenied</Code></Error></DeleteResult>"));

    assertThat(errorOf(() -> stores.delete(List.of(file))))
        .hasMessageContainingAll(file.toString(), "s3:DeleteObject");
  }

  @Test
  void copiesLongRangesInsideTheStoreAndReadsThemWhereItWillNot() {
    Location from = bucket.resolve("t/source");
    byte[] source = noise(12 << 20);
    stores.write(from, source);
    Storage.Spliced newEnd =
        out -> {
          out.copy(from, 0, source.length - 1);
          out.write(source[source.length - 1]);
        };
    requests();

    stores.splice(file, newEnd, stores::read);
    assertThat(relay.takeRequests())
        .hasSize(4)
        .allSatisfy(
            request -> {
              assertThat(request.method()).isNotEqualTo("GET");
              assertThat(request.body().length).isLessThan(1000);
            });
    assertThat(Arrays.mismatch(stores.read(file), source)).isEqualTo(-1);

    stores.delete(List.of(file));
    relay.intercept(
        (request, onward) ->
            request.headers().containsKey("x-amz-copy-source")
                ? Reply.error(501, "NotImplemented", "Not here.")
                : onward.send(request));
    stores.splice(file, newEnd, stores::read);
    assertThat(Arrays.mismatch(stores.read(file), source)).isEqualTo(-1);
  }

  /** Cloudflare R2's rule: every part but the last has the same size. */
  @Test
  void uploadsAgainInEqualPartsWhereTheStoreWantsThemAndRemembersThat() {
    Location from = bucket.resolve("t/source");
    byte[] source = noise(19 << 20);
    stores.write(from, source);
    List<Long> parts = new CopyOnWriteArrayList<>();
    relay.intercept(
        (request, onward) -> {
          String range = request.headers().get("x-amz-copy-source-range");
          if (request.query().containsKey("uploads")) {
            parts.clear();
          } else if (range != null) {
            String[] ends = range.split("[=-]");
            parts.add(Long.parseLong(ends[2]) - Long.parseLong(ends[1]) + 1);
          } else if (request.query().containsKey("partNumber")) {
            parts.add((long) request.body().length);
          } else if (request.method().equals("POST")
              && Set.copyOf(parts.subList(0, parts.size() - 1)).size() > 1) {
            return Reply.error(
                400, "InvalidPart", "All non-trailing parts must have the same length.");
          }
          return onward.send(request);
        });
    Storage.Spliced inThree =
        out -> {
          out.copy(from, 0, 6 << 20);
          out.copy(from, 6 << 20, 7 << 20);
          out.copy(from, 13 << 20, 6 << 20);
        };

    stores.splice(file, inThree, stores::read);
    assertThat(requests()).filteredOn(line -> line.endsWith("uploads")).hasSize(2);
    stores.splice(file, inThree, stores::read);

    assertThat(requests()).filteredOn(line -> line.endsWith("uploads")).hasSize(1);
    assertThat(Arrays.mismatch(stores.read(file), source)).isEqualTo(-1);
  }

  @Test
  void oneClientReachesBucketsInTwoRegions() {
    Location far = Servers.S3.newBucket().resolve("out/a");
    relay.intercept(
        (request, onward) -> {
          String home =
              request.uri().getPath().startsWith("/" + far.authority()) ? "eu-west-1" : "us-east-1";
          return request.headers().get("authorization").contains("/" + home + "/s3/")
              ? onward.send(request)
              : Reply.error(301, "PermanentRedirect", "").with("x-amz-bucket-region", home);
        });

    stores.write(file, bytes("near"));
    assertThat(stores.createIfAbsent(far, stores.read(file))).isTrue();

    assertThat(stores.list(far.parent(), "")).hasSize(1);
    assertThat(stores.read(far)).isEqualTo(bytes("near"));
  }

  @Test
  void waitsOutThrottling() {
    stores.write(file, bytes("a"));
    relay.intercept(
        2, "GET", (request, onward) -> Reply.error(503, "SlowDown", "Reduce your rate."));

    assertThat(stores.read(file)).isEqualTo(bytes("a"));
  }

  /** Left alone, the SDK's quota is spent after 35 such repeats. */
  @Test
  void triesAgainHoweverManyRepeatsEndedInAMissingFile() {
    for (int poll = 0; poll < 50; poll++) {
      relay.intercept(1, "GET", (request, onward) -> Reply.error(500, "InternalError", ""));

      assertThat(errorOf(() -> stores.read(file)).kind())
          .as("poll " + poll)
          .isEqualTo(Kind.NOT_FOUND);
    }
  }

  @Test
  void failsFastInAnOutageUntilPollsAreAnswered() {
    relay.intercept((request, onward) -> Reply.error(500, "InternalError", ""));
    errorOf(() -> stores.read(file));
    requests();
    assertThat(errorOf(() -> stores.read(file)).kind()).isEqualTo(Kind.TRANSIENT);
    assertThat(requests()).hasSize(1);

    relay.intercept((request, onward) -> onward.send(request));
    errorOf(() -> stores.read(file));
    relay.intercept(1, "GET", (request, onward) -> Reply.error(500, "InternalError", ""));
    assertThat(errorOf(() -> stores.read(file)).kind()).isEqualTo(Kind.NOT_FOUND);
  }

  @Test
  void repeatsOnlyThePieceOfAStreamThatBroke() throws IOException {
    byte[] content = noise(5 << 20);
    stores.write(file, content);
    requests();

    try (InputStream in = stores.open(file)) {
      relay.intercept(1, "GET", (request, onward) -> onward.send(request).cutAfter(40_000));
      assertThat(in.readAllBytes()).isEqualTo(content);
    }
    assertThat(requests()).hasSize(3).containsOnly("GET t/file range");
  }

  @Test
  void repeatsAWholeReadThatBroke() {
    byte[] content = noise(100_000);
    stores.write(file, content);
    relay.intercept(1, "GET", (request, onward) -> onward.send(request).cutAfter(40_000));

    assertThat(stores.read(file)).isEqualTo(content);
  }

  @Test
  void neverJoinsTwoVersionsOfAnObjectInOneStream() throws IOException {
    stores.write(file, noise(5 << 20));

    try (InputStream in = stores.open(file)) {
      stores.write(file, noise((5 << 20) + 1));
      assertThatThrownBy(in::readAllBytes)
          .isInstanceOfSatisfying(
              TrifoldException.class, e -> assertThat(e.kind()).isEqualTo(Kind.TRANSIENT));
    }
  }

  @Test
  void givesUpOnAStreamThatNeverAdvances() throws IOException {
    stores.write(file, noise(1000));
    relay.intercept((request, onward) -> onward.send(request).cutAfter(0));

    assertThat(errorOf(() -> stores.open(file)).kind()).isEqualTo(Kind.TRANSIENT);
  }

  @Test
  void cutsARangeItselfIfTheServerSendsEverything() {
    stores.write(file, bytes("abcdef"));
    relay.intercept((request, onward) -> onward.send(request.without("range")));

    assertThat(stores.read(file, 2, 3)).isEqualTo(bytes("cde"));
  }

  @Test
  void asksForEncryptionOnWritesAndAcceptsChargesOnEveryRequest() {
    relay.intercept(
        (request, onward) ->
            onward.send(
                request
                    .without("x-amz-server-side-encryption")
                    .without("x-amz-server-side-encryption-aws-kms-key-id")));
    var settings =
        new S3Settings(
            Optional.empty(),
            Optional.of(relay.endpoint()),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of("alias/lake"),
            true,
            false);
    try (var paying = new S3Provider(Environment.ofProcess()).open(settings)) {
      paying.stream(file, out -> out.write(noise((16 << 20) + 1)));
      paying.createIfAbsent(file, bytes("a"));
      paying.stat(file);
      paying.read(file, 0, 1);
      paying.deleteTree(file.parent());
    }

    List<Request> requests = relay.takeRequests();
    assertThat(requests)
        .allSatisfy(r -> assertThat(r.headers()).containsEntry("x-amz-request-payer", "requester"));
    assertThat(requests)
        .filteredOn(r -> r.summary().matches("PUT .* if-none-match|POST .* uploads"))
        .hasSize(4)
        .allSatisfy(
            r ->
                assertThat(r.headers())
                    .containsEntry("x-amz-server-side-encryption", "aws:kms")
                    .containsEntry("x-amz-server-side-encryption-aws-kms-key-id", "alias/lake"));
  }

  @Test
  void abortsAnUploadThatAnErrorEnds() {
    assertThatThrownBy(
            () ->
                stores.stream(
                    file,
                    out -> {
                      out.write(noise((16 << 20) + 1));
                      throw new OutOfMemoryError();
                    }))
        .isInstanceOf(OutOfMemoryError.class);

    assertThat(requests()).last().asString().startsWith("DELETE t/file");
  }
}
