package dev.trifold.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** What every {@link Storage} promises. */
public abstract class StorageContract {
  /** A store that checks first and writes later gets through a few races by luck. */
  private static final int RACES = Integer.getInteger("storage.races", 50);

  protected abstract Storage storage();

  /** A folder that is empty when each test starts. */
  protected abstract Location root();

  @Test
  void readsBackWhatWasWrittenUnderAwkwardNames() throws IOException {
    for (String name : List.of("plain", "a b/c+d", "100%25", "é=ü/日本", "q?#&'\"")) {
      storage().write(root().resolve(name), bytes(name));
      assertThat(storage().read(root().resolve(name))).isEqualTo(bytes(name));
      try (InputStream in = storage().open(root().resolve(name))) {
        assertThat(in.readAllBytes()).isEqualTo(bytes(name));
      }
    }
    assertThat(names("")).containsExactly("100%25", "a b", "plain", "q?#&'\"", "é=ü");
  }

  @Test
  void readsRangesUpToTheEndOfTheFile() {
    Location file = put("digits", "0123456789");
    assertThat(storage().read(file, 2, 3)).isEqualTo(bytes("234"));
    assertThat(storage().read(file, 8, 100)).isEqualTo(bytes("89"));
    assertThat(storage().read(file, 10, 1)).isEmpty();
    assertThat(storage().read(file, 50, 1)).isEmpty();
    assertThat(storage().read(put("empty", ""))).isEmpty();
  }

  @Test
  void tellsAMissingFileFromOtherErrors() {
    Location missing = root().resolve("no/such/file");
    for (Runnable read :
        List.<Runnable>of(
            () -> storage().read(missing),
            () -> storage().read(missing, 0, 1),
            () -> storage().open(missing))) {
      assertThatThrownBy(read::run)
          .isInstanceOfSatisfying(
              TrifoldException.class,
              e -> assertThat(e.kind()).isEqualTo(TrifoldException.Kind.NOT_FOUND));
    }
    assertThat(storage().stat(missing)).isEmpty();
    assertThat(storage().list(missing, "")).isEmpty();
  }

  @Test
  void listsDirectChildrenInOrderAfterAName() {
    List.of("c", "a", "b/inner", "b/deeper/file", "d").forEach(name -> put(name, "xy"));
    assertThat(names("")).containsExactly("a", "b", "c", "d");
    assertThat(names("c")).containsExactly("d");
    assertThat(names("a")).containsExactly("b", "c", "d");
    assertThat(storage().list(root(), ""))
        .extracting(StoredFile::isFolder)
        .containsExactly(false, true, false, false);
    assertThat(storage().stat(root().resolve("b"))).isEmpty();
  }

  @Test
  void givesATagThatChangesWithTheContent() {
    Location file = put("file", "one");
    StoredFile first = storage().stat(file).orElseThrow();
    assertThat(first.bytes()).isEqualTo(3);
    assertThat(storage().list(root(), "").get(0).tag()).isEqualTo(first.tag());
    put("file", "two");
    assertThat(storage().stat(file).orElseThrow().tag()).isNotEqualTo(first.tag());
  }

  @Test
  void readsTheStartOfAFileWithTheTagThatAListingShows() {
    Location file = put("file", "one");
    TaggedBytes whole = storage().readTagged(file, 100);
    TaggedBytes part = storage().readTagged(file, 2);
    StoredFile listed = storage().list(root(), "").get(0);

    assertThat(whole.bytes()).isEqualTo(bytes("one"));
    assertThat(whole.areAllOf(listed)).isTrue();
    assertThat(part.bytes()).isEqualTo(bytes("on"));
    assertThat(part.areAllOf(listed)).isFalse();

    put("file", "two");
    assertThat(whole.areAllOf(storage().list(root(), "").get(0))).isFalse();
    assertThatThrownBy(() -> storage().readTagged(root().resolve("missing"), 100))
        .isInstanceOfSatisfying(
            TrifoldException.class,
            e -> assertThat(e.kind()).isEqualTo(TrifoldException.Kind.NOT_FOUND));
  }

  @Test
  void createsOnlyWhatIsAbsent() {
    Location file = root().resolve("new/commit");
    assertThat(storage().createIfAbsent(file, bytes("first"))).isTrue();
    assertThat(storage().createIfAbsent(file, bytes("second"))).isFalse();
    assertThat(storage().read(file)).isEqualTo(bytes("first"));
  }

  @Test
  void createsAStreamedFileOnlyIfItIsAbsentAndWhole() {
    Location file = root().resolve("new/streamed");
    Storage.Content failing =
        out -> {
          out.write(1);
          throw new IllegalStateException("the content failed");
        };

    assertThatThrownBy(() -> storage().createIfAbsent(file, failing))
        .hasMessage("the content failed");
    assertThat(storage().createIfAbsent(file, out -> out.write(new byte[17 << 20]))).isTrue();
    assertThat(storage().createIfAbsent(file, out -> out.write(new byte[18 << 20]))).isFalse();
    assertThat(storage().createIfAbsent(file, out -> out.write(2))).isFalse();
    assertThat(storage().stat(file).orElseThrow().bytes()).isEqualTo(17 << 20);
  }

  @Test
  void letsExactlyOneRacingCreateWin() {
    ExecutorService threads = Executors.newFixedThreadPool(6);
    try {
      for (int round = 0; round < RACES; round++) {
        Location file = root().resolve("race" + round);
        List<Boolean> won =
            new ParallelCalls(threads, 6)
                .map(
                    List.of(0, 1, 2, 3, 4, 5),
                    racer -> storage().createIfAbsent(file, bytes("racer " + racer)));
        assertThat(won).containsOnlyOnce(true);
        assertThat(storage().read(file)).isEqualTo(bytes("racer " + won.indexOf(true)));
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void replacesOnlyWhatWasSeen() {
    Location file = put("hint", "1");
    StoredFile seen = storage().stat(file).orElseThrow();
    assertThat(storage().replaceIfUnchanged(seen, bytes("22"))).isTrue();
    assertThat(storage().replaceIfUnchanged(seen, bytes("333"))).isFalse();
    assertThat(storage().read(file)).isEqualTo(bytes("22"));
  }

  @Test
  protected void replacesNothingThatWasDeleted() {
    Location file = put("hint", "1");
    StoredFile deleted = storage().stat(file).orElseThrow();
    storage().delete(List.of(file));
    assertThat(storage().replaceIfUnchanged(deleted, bytes("4444"))).isFalse();
    assertThat(storage().stat(file)).isEmpty();
  }

  @Test
  void letsAtMostOneRacingReplaceWin() {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (int round = 0; round < RACES; round++) {
        StoredFile seen = storage().stat(put("hint" + round, "old")).orElseThrow();
        List<Boolean> won =
            new ParallelCalls(threads, 4)
                .map(
                    List.of(0, 1, 2, 3),
                    racer -> storage().replaceIfUnchanged(seen, bytes("racer " + racer)));
        assertThat(won.stream().filter(Boolean::booleanValue))
            .as("the winners of round %d, in %s", round, won)
            .hasSizeLessThanOrEqualTo(1);
        assertThat(storage().read(seen.location()))
            .isEqualTo(bytes(won.contains(true) ? "racer " + won.indexOf(true) : "old"));
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void findsNothingBelowAFile() {
    Location file = put("file", "x");
    assertThat(storage().list(file, "")).isEmpty();
    assertThat(storage().list(file.resolve("_delta_log"), "")).isEmpty();
    assertThat(storage().stat(file.resolve("_delta_log/0.json"))).isEmpty();
  }

  @Test
  void deletesFilesAndTreesAndNothingBesideThem() {
    List.of("tree/a", "tree/sub/b", "tree2/c", "d", "e").forEach(name -> put(name, "x"));
    storage()
        .delete(
            List.of(root().resolve("d"), root().resolve("never-there"), root().resolve("tree2")));
    storage().deleteTree(root().resolve("tree"));
    assertThat(names("")).containsExactly("e", "tree2");
  }

  private Location put(String name, String content) {
    storage().write(root().resolve(name), bytes(content));
    return root().resolve(name);
  }

  private List<String> names(String startAfter) {
    return storage().list(root(), startAfter).stream().map(StoredFile::name).toList();
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @Test
  void streamsALargeFileWholeOrNotAtAll() {
    Location file = root().resolve("large");
    byte[] piece = new byte[1 << 20];
    new Random(1).nextBytes(piece);
    Storage.Content large =
        out -> {
          for (int i = 0; i < 17; i++) {
            out.write(piece);
          }
        };
    storage().stream(file, out -> out.write(7));

    assertThatThrownBy(
            () ->
                storage().stream(
                    file,
                    out -> {
                      large.writeTo(out);
                      throw new IllegalStateException("the content failed");
                    }))
        .hasMessage("the content failed");
    assertThat(storage().read(file)).containsExactly(7);

    storage().stream(file, large);
    assertThat(storage().read(file, 16 << 20, 2 << 20)).isEqualTo(piece);
    assertThat(storage().read(file)).hasSize(17 << 20).endsWith(piece);
  }

  @Test
  void splicesRangesOfAnotherFileBetweenNewBytes() {
    Location from = root().resolve("a b+%/source");
    Location file = root().resolve("spliced");
    byte[] source = new byte[11 << 20];
    new Random(2).nextBytes(source);
    storage().write(from, source);
    int[][] ranges = {{0, 6 << 20}, {7, 100}, {3, source.length - 3}};
    var expected = new ByteArrayOutputStream();
    for (int[] range : ranges) {
      expected.write(source, range[0], range[1]);
      expected.write(range[0]);
    }

    storage()
        .splice(
            file,
            out -> {
              for (int[] range : ranges) {
                out.copy(from, range[0], range[1]);
                out.write(range[0]);
              }
            },
            storage()::read);
    assertThat(Arrays.mismatch(storage().read(file), expected.toByteArray())).isEqualTo(-1);

    Location failed = root().resolve("failed");
    assertThatThrownBy(
            () ->
                storage()
                    .splice(failed, out -> out.copy(from, source.length - 9, 10), storage()::read))
        .hasMessageContaining("shorter");
    assertThatThrownBy(
            () ->
                storage()
                    .splice(
                        failed,
                        out -> out.copy(root().resolve("gone"), 0, 6 << 20),
                        storage()::read))
        .hasMessageContaining("gone does not exist");
    assertThat(storage().stat(failed)).isEmpty();
  }
}
