package dev.trifold.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/** Searches every file that Trifold wrote for a text, whatever its format hides. */
final class StoredBytes {
  private static final int GZIP = 0x8b1f;

  private StoredBytes() {}

  /**
   * The files of a table's targets that hold the text. The tests' Parquet files are not compressed.
   */
  static List<String> filesWith(String text, Path table) throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(table)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = table.relativize(file).toString();
        if (name.matches("(_iceberg|_hudi|\\.hoodie)/.*")
            && (name + contentOf(file)).contains(text)) {
          found.add(name);
        }
      }
    }
    return found;
  }

  private static String contentOf(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    var content = new StringBuilder(new String(bytes, ISO_8859_1));
    if (content.indexOf("Obj\1") == 0) {
      try (var blocks =
          new DataFileStream<GenericRecord>(
              new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
        while (blocks.hasNext()) {
          content.append(ISO_8859_1.decode(blocks.nextBlock()));
        }
      }
    }
    // Hudi's file lists and Iceberg's delete files have gzip streams inside.
    for (int at = 0; at + 1 < bytes.length; at++) {
      if (((bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8) == GZIP) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at))) {
          content.append(new String(in.readAllBytes(), ISO_8859_1));
        } catch (IOException chance) {
          // Those two bytes were no header.
        }
      }
    }
    return content.toString();
  }
}
