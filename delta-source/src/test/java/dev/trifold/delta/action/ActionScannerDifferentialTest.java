package dev.trifold.delta.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.model.Detail;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever line the scanner takes, Jackson takes too, and reads the same from it. */
class ActionScannerDifferentialTest {
  private final Random random = new Random(11);

  @Test
  void takesTheLinesThatWritersWrite() throws IOException {
    for (int round = 0; round < 3000; round++) {
      byte[] line = usualLine();
      assertThat(isTakenAndSame(line)).as(new String(line, UTF_8)).isTrue();
    }
  }

  @Test
  void leavesOrMatchesEveryDamagedLine() throws IOException {
    int taken = 0;
    for (int round = 0; round < 60_000; round++) {
      taken += isTakenAndSame(Damage.to(usualLine(), random)) ? 1 : 0;
    }
    assertThat(taken).isBetween(10_000, 50_000);
  }

  private boolean isTakenAndSame(byte[] line) throws IOException {
    // In a log, a line starts anywhere, and other lines surround it.
    int start = random.nextInt(9);
    var buffer = new byte[start + line.length + random.nextInt(12)];
    Arrays.fill(buffer, (byte) "\"}1\\".charAt(random.nextInt(4)));
    System.arraycopy(line, 0, buffer, start, line.length);
    Detail detail = random.nextInt(4) == 0 ? Detail.FILES : Detail.STATISTICS;
    FileAction scanned = ActionScanner.scan(buffer, start, line.length, detail);
    if (scanned == null) {
      return false;
    }
    try (JsonParser parser = LogJson.FACTORY.createParser(line)) {
      parser.nextToken();
      assertThat(fieldsOf(scanned))
          .as(() -> new String(line, UTF_8))
          .isEqualTo(fieldsOf(FileAction.parse(parser, detail)));
      assertThat(parser.nextToken()).isNull();
    }
    return true;
  }

  private static List<Object> fieldsOf(FileAction action) throws IOException {
    StatsText stats = action.stats;
    if (stats instanceof StatsText.Quoted quoted) {
      stats = new StatsText.Decoded(LogJson.MAPPER.readTree(quoted.text()).textValue());
    }
    return Arrays.asList(
        action.isAdd, action.path, action.size, action.partitionValues, action.vector, stats);
  }

  private byte[] usualLine() {
    ObjectNode line = LogJson.MAPPER.createObjectNode();
    ObjectNode action = line.putObject(random.nextInt(3) == 0 ? "remove" : "add");
    action.put("path", "p=" + word("ab%20/é日😀") + "/part-0.parquet");
    ObjectNode partition = action.putObject("partitionValues");
    for (int i = random.nextInt(3); i > 0; i--) {
      partition.put("p" + word("aé "), random.nextBoolean() ? word("1-: é") : null);
    }
    action.put("size", random.nextLong(Long.MAX_VALUE) >> random.nextInt(63));
    action.put("modificationTime", random.nextLong() >> random.nextInt(63));
    action.put("dataChange", random.nextBoolean());
    action.put(
        "stats",
        random.nextInt(9) == 0
            ? null
            : "{\"minValues\":{\"s\":\"" + word("abc\"\\\n\1é😀") + "\"}}");
    if (random.nextBoolean()) {
      action
          .putObject("deletionVector")
          .put("storageType", "u")
          .put("pathOrInlineDv", word("ab^{}*"))
          .put("offset", random.nextBoolean() ? Integer.valueOf(1) : null)
          .put("sizeInBytes", 34)
          .put("cardinality", random.nextInt(1000));
      action.putObject("tags").put("ZCUBE_ZORDER_BY", "[\"a\"]");
    }
    return line.toString().getBytes(UTF_8);
  }

  private String word(String alphabet) {
    int[] letters = alphabet.codePoints().toArray();
    int[] word = random.ints(random.nextInt(20), 0, letters.length).map(i -> letters[i]).toArray();
    return new String(word, 0, word.length);
  }
}
