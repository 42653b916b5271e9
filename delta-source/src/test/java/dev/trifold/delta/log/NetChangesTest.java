package dev.trifold.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.action.FileAction;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetChangesTest {
  private static final String VECTOR =
      ",\"deletionVector\":{\"storageType\":\"i\",\"pathOrInlineDv\":\"%s\",\"sizeInBytes\":1,\"cardinality\":1}";

  private final List<String> lines = new ArrayList<>();
  private int reads;

  @ParameterizedTest
  @CsvSource({"1000000, 1", "5000, 2", "0, 2"})
  void givesTheSameWhetherRemovesAreHeldOrReadAgain(long room, int expectedReads) {
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      write("add", "new" + i, "");
      write("add", "new" + i, "");
      write("remove", "gone" + i, i % 2 == 0 ? "" : VECTOR.formatted("a"));
      write("remove", "gone" + i, i % 2 == 0 ? "" : VECTOR.formatted("a"));
      write("remove", "deleted-from" + i, i % 2 == 0 ? "" : VECTOR.formatted("a"));
      write("add", "deleted-from" + i, VECTOR.formatted("b"));
      write("remove", "restored" + i, VECTOR.formatted("a"));
      write("add", "restored" + i, "");
      expected.addAll(List.of("+new" + i, "-gone" + i, "+deleted-from" + i, "+restored" + i));
    }
    Collections.shuffle(lines, new Random(1));

    List<String> found = new ArrayList<>();
    try (var changes =
        new NetChanges(Location.parse("s3://lake/t"), this::open, Detail.FILES, room)) {
      for (var next = changes.next(); next.isPresent(); next = changes.next()) {
        found.add((next.get().isAdd ? "+" : "-") + next.get().path);
      }
    }

    assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(found.subList(150, 200)).allMatch(change -> change.startsWith("-"));
    assertThat(reads).isEqualTo(expectedReads);
  }

  private void write(String kind, String path, String vector) {
    lines.add("{\"%s\":{\"path\":\"%s\",\"size\":1%s}}".formatted(kind, path, vector));
  }

  private Cursor<FileAction> open(Detail detail) {
    reads++;
    byte[] text = String.join("\n", lines).getBytes(UTF_8);
    var file = new StoredFile(Location.parse("/log/1.json"), text.length, Instant.EPOCH, "", false);
    return new JsonActions(file, new ByteArrayInputStream(text), detail);
  }
}
