package dev.trifold.delta.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LineScannerTest {
  @Test
  void splitsAnyBytesAtNewlinesAlone() throws IOException {
    var random = new Random(15);
    for (int round = 0; round < 500; round++) {
      List<String> lines = new ArrayList<>();
      for (int left = 1 + random.nextInt(8); left > 0; left--) {
        var line = new StringBuilder();
        for (int length = random.nextInt(120); length > 0; length--) {
          int character = random.nextInt(30) == 0 ? random.nextInt(256) : ' ' + random.nextInt(95);
          line.append((char) (character == '\n' ? '\t' : character));
        }
        lines.add(line.toString());
      }
      boolean endsInNewline = lines.get(lines.size() - 1).isEmpty() || random.nextBoolean();
      byte[] text = (String.join("\n", lines) + (endsInNewline ? "\n" : "")).getBytes(ISO_8859_1);

      List<String> scanned = new ArrayList<>();
      var scanner = new LineScanner(new ByteArrayInputStream(text), random.nextInt(400));
      while (scanner.advance()) {
        scanned.add(new String(scanner.buffer(), scanner.start(), scanner.length(), ISO_8859_1));
      }

      assertThat(scanned).isEqualTo(lines);
    }
  }
}
