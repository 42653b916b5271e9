package dev.trifold.store.gcs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.auth.oauth2.UserCredentials;
import dev.trifold.conformance.stores.Commands;
import dev.trifold.conformance.stores.DaemonContract;
import dev.trifold.conformance.stores.MishapsContract;
import dev.trifold.conformance.stores.StoreSuites;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.CredentialVendor;
import dev.trifold.store.objects.ObjectStorage;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class GcsIT {
  private static final Map<String, String> JSON = Map.of("Content-Type", "application/json");

  /** With the real limit. */
  @AutoClose static final FakeGcs GCS = new FakeGcs(Duration.ofSeconds(1));

  /** For the suites that write one name again and again. */
  @AutoClose static final FakeGcs HURRIED = new FakeGcs(Duration.ofMillis(40));

  @Nested
  class Contract extends StoreSuites.Contract {
    Contract() {
      super(HURRIED);
    }
  }

  @Nested
  class Mishaps extends MishapsContract {
    Mishaps() {
      super(HURRIED);
    }
  }

  @Nested
  class EveryCommand extends DaemonContract {
    EveryCommand() {
      super(GCS);
    }
  }

  @Nested
  class Processes extends StoreSuites.Processes {
    Processes() {
      super(GCS);
    }
  }

  @Test
  void waitsOutTheLimitOfOneWriteASecond() {
    Location hint = GCS.newFolder().resolve("version-hint.text");
    GCS.storage().write(hint, new byte[] {1});

    assertThat(
            GCS.storage()
                .replaceIfUnchanged(GCS.storage().stat(hint).orElseThrow(), new byte[] {2}))
        .isTrue();
    assertThat(GCS.storage().read(hint)).containsExactly(2);
  }

  @Test
  void aThrottledRacerLosesWithoutWaitingItsTurn() {
    try (var gcs = new FakeGcs(Duration.ofDays(1))) {
      Location commit = gcs.newFolder().resolve("v1.metadata.json");
      gcs.storage().write(commit, new byte[] {1});

      assertThat(gcs.storage().createIfAbsent(commit, new byte[] {2})).isFalse();
      assertThat(gcs.throttled()).isEqualTo(1);
    }
  }

  @Test
  void aMissingBucketAndDeniedAccessAreOneLineEach() {
    try (var gcs = new FakeGcs(Duration.ZERO)) {
      var trifold = new Commands(gcs.provider(gcs.environment()));
      assertThat(trifold.failToSync("gs://pond/t", ErrorCode.BUCKET_MISSING))
          .contains("the bucket pond");
      assertThatThrownBy(() -> gcs.storage().read(Location.parse("gs://pond/f")))
          .hasMessageContaining("the bucket pond");
      assertThat(trifold.fail("sync", "gs://key:hunter2@lake/t")).doesNotContain("hunter2");

      gcs.refuse(
          403, JSON, "{\"error\":{\"code\":403,\"message\":\"sam@example.com has no access.\"}}");
      assertThat(trifold.failToSync("gs://lake/t", ErrorCode.ACCESS_DENIED))
          .contains("sam@example.com", "Allow storage.objects.");
    }
  }

  @Test
  void signsInAndRenewsARefusedToken() {
    try (var gcs = new FakeGcs(Duration.ZERO);
        ObjectStorage storage = signedIn(gcs, () -> userOf(gcs))) {
      Location file = gcs.newFolder().resolve("file");
      gcs.requireToken("first");
      assertThat(storage.stat(file)).isEmpty();
      gcs.requireToken("second");
      assertThat(storage.createIfAbsent(file, new byte[] {1})).isTrue();
      gcs.requireToken("third");
      assertThat(storage.read(file)).containsExactly(1);

      assertFails(gcs.storage(), ErrorCode.CREDENTIALS_REJECTED);
    }
  }

  @Test
  void takesEachTokenThatACatalogLends() {
    var lent = new AtomicReference<>("first");
    GcsSignIn signIn =
        GcsSignIn.leasing(
            () ->
                new CredentialVendor.Lease(
                    Map.of("gcs.oauth2.token", lent.get()), Instant.now().plusSeconds(3600)));
    try (var gcs = new FakeGcs(Duration.ZERO);
        var storage = new ObjectStorage(new GcsObjects(gcs.url(), Optional.of(signIn)))) {
      for (String token : List.of("first", "second")) {
        lent.set(token);
        gcs.requireToken(token);
        assertThat(storage.list(gcs.newFolder(), "")).isEmpty();
      }
    }
  }

  @Test
  void tellsMissingExpiredAndRejectedCredentialsApart() {
    try (var gcs = new FakeGcs(Duration.ZERO)) {
      GcsSignIn.Finder none =
          () -> {
            throw new IOException("Cannot parse hunter2");
          };
      assertFails(signedIn(gcs, none), ErrorCode.CREDENTIALS_MISSING);

      gcs.refuse(
          400,
          JSON,
          "{\"error\":\"invalid_grant\",\"error_description\":\"Token has been expired or revoked.\"}");
      assertFails(signedIn(gcs, () -> userOf(gcs)), ErrorCode.CREDENTIALS_EXPIRED);

      gcs.refuse(400, JSON, "{\"error\":\"invalid_client\",\"error_description\":\"Not hunter2\"}");
      assertFails(signedIn(gcs, () -> userOf(gcs)), ErrorCode.CREDENTIALS_REJECTED);
    }
  }

  private static void assertFails(Storage storage, ErrorCode code) {
    assertThatThrownBy(() -> storage.write(Location.parse("gs://lake/file"), new byte[1]))
        .isInstanceOfSatisfying(
            TrifoldException.class, e -> assertThat(e.errorCode()).isEqualTo(code))
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  private static ObjectStorage signedIn(FakeGcs gcs, GcsSignIn.Finder finder) {
    return new ObjectStorage(new GcsObjects(gcs.url(), Optional.of(new GcsSignIn(finder))));
  }

  private static UserCredentials userOf(FakeGcs gcs) {
    return UserCredentials.newBuilder()
        .setClientId("test")
        .setClientSecret("hunter2")
        .setRefreshToken("hunter2")
        .setTokenServerUri(URI.create(gcs.url() + "/token"))
        .build();
  }
}
