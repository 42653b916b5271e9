package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.conformance.aws.S3Relay.Reply;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.settings.Environment;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import dev.trifold.store.s3.S3Provider;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ConditionalWritesIT extends RelayedStore {
  private static final String COMMIT = "t/_iceberg/v1";
  private static final String PROBE = "t/_iceberg/.trifold-probe";

  private final Location commit = bucket.resolve(COMMIT);

  @Test
  void probesABucketOnceBesideTheFirstCommitAndLeavesNothing() {
    assertThat(stores.createIfAbsent(commit, bytes("a"))).isTrue();
    assertThat(requests())
        .containsExactly(
            "PUT " + PROBE + " if-none-match",
            "PUT " + PROBE + " if-none-match",
            "POST delete",
            "PUT " + COMMIT + " if-none-match");

    assertThat(stores.createIfAbsent(commit, bytes("b"))).isFalse();
    assertThat(requests()).containsExactly("PUT " + COMMIT + " if-none-match");
    assertThat(keys()).containsExactly(COMMIT);
  }

  @Test
  void hidesAndThenRemovesAProbeThatACrashLeft() {
    stores.write(bucket.resolve(PROBE), new byte[0]);
    assertThat(stores.list(commit.parent(), "")).isEmpty();

    stores.createIfAbsent(commit, bytes("a"));

    assertThat(keys()).containsExactly(COMMIT);
  }

  @Test
  void refusesAStoreThatIgnoresIfNoneMatchBeforeItOverwritesAnything() {
    stores.write(commit, bytes("theirs"));
    relay.intercept((request, onward) -> onward.send(request.without("if-none-match")));

    TrifoldException error = errorOf(() -> stores.createIfAbsent(commit, bytes("ours")));

    assertThat(error.code()).isEqualTo("conditional_writes_ignored");
    assertThat(error).hasMessageContainingAll("If-None-Match", "--s3-single-writer");
    assertThat(stores.read(commit)).isEqualTo(bytes("theirs"));
    assertThat(keys()).containsExactly(COMMIT);
  }

  @Test
  void refusesAStoreThatIgnoresOnlyIfMatch() {
    relay.intercept((request, onward) -> onward.send(request.without("if-match")));
    assertThat(stores.createIfAbsent(commit, bytes("a"))).isTrue();
    StoredFile seen = stores.stat(commit).orElseThrow();

    assertThat(errorOf(() -> stores.replaceIfUnchanged(seen, bytes("b"))))
        .hasMessageContaining("does not honour If-Match");
    assertThat(keys()).containsExactly(COMMIT);
  }

  @Test
  void servesAStoreWithoutConditionsOnlyForADeclaredSingleWriter() {
    relay.intercept(
        Integer.MAX_VALUE, " if-", (request, onward) -> Reply.error(501, "NotImplemented", ""));
    assertThat(errorOf(() -> stores.createIfAbsent(commit, bytes("a"))).code())
        .isEqualTo("conditional_writes_ignored");

    try (var single =
        new S3Provider(Environment.ofProcess()).open(S3Server.settings(relay.endpoint(), true))) {
      assertThat(single.createIfAbsent(commit, bytes("a"))).isTrue();
      assertThat(single.createIfAbsent(commit, bytes("b"))).isFalse();
      StoredFile seen = single.stat(commit).orElseThrow();
      assertThat(single.replaceIfUnchanged(seen, bytes("c"))).isTrue();
      assertThat(single.replaceIfUnchanged(seen, bytes("d"))).isFalse();
      assertThat(single.read(commit)).isEqualTo(bytes("c"));
    }
  }

  @Test
  void triesAgainAfterAConflict() {
    relay.intercept(
        3,
        COMMIT + " if-none-match",
        (request, onward) -> Reply.error(409, "ConditionalRequestConflict", ""));

    assertThat(stores.createIfAbsent(commit, bytes("a"))).isTrue();
    assertThat(stores.read(commit)).isEqualTo(bytes("a"));
  }

  @Test
  void knowsThatItWonWhenTheReplyWasLostAndTheRepeatIsRefused() {
    relay.intercept(1, "PUT /" + bucket.authority() + "/" + COMMIT, ConditionalWritesIT::loseReply);
    assertThat(stores.createIfAbsent(commit, bytes("a"))).isTrue();

    StoredFile seen = stores.stat(commit).orElseThrow();
    relay.intercept(1, COMMIT + " if-match", ConditionalWritesIT::loseReply);
    assertThat(stores.replaceIfUnchanged(seen, bytes("b"))).isTrue();
    assertThat(stores.read(commit)).isEqualTo(bytes("b"));
  }

  @Test
  void knowsThatItLostWhenEveryReplyWasLost() {
    stores.write(commit, bytes("theirs"));
    relay.intercept(Integer.MAX_VALUE, COMMIT + " if-none-match", ConditionalWritesIT::loseReply);

    assertThat(stores.createIfAbsent(commit, bytes("ourown"))).isFalse();
  }

  @Test
  void leavesTheOutcomeOpenWhenThePutMayStillArrive() {
    relay.intercept(
        Integer.MAX_VALUE,
        COMMIT + " if-none-match",
        (request, onward) -> Reply.error(500, "InternalError", ""));

    assertThat(errorOf(() -> stores.createIfAbsent(commit, bytes("a"))).kind())
        .isEqualTo(Kind.TRANSIENT);
  }

  @Test
  void sendsLargeContentUnderTheSameCondition() {
    byte[] large = noise((16 << 20) + 1);
    relay.intercept(1, COMMIT + " if-none-match", ConditionalWritesIT::loseReply);

    assertThat(stores.createIfAbsent(commit, large)).isTrue();
    assertThat(stores.createIfAbsent(commit, noise((16 << 20) + 2))).isFalse();
    assertThat(Arrays.equals(stores.read(commit), large)).isTrue();
  }

  private static Reply loseReply(S3Relay.Request request, S3Relay.Onward onward)
      throws IOException {
    onward.send(request);
    throw new IOException("reply lost");
  }
}
