package dev.trifold.config.yaml;

import dev.trifold.settings.ConfigNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads a small text file as editors save it: UTF-8 or UTF-16, with or without a BOM. */
public final class TextFile {
  public static final int MAX_BYTES = 4 << 20;

  private TextFile() {}

  public static String read(Path file) {
    byte[] bytes = bytesOf(file);
    if (bytes.length > MAX_BYTES) {
      throw ConfigNode.errorAt(
          file.toString(),
          "The file is larger than the limit of 4 MiB.",
          "Name a prefix instead of each table.");
    }
    try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      var text = new StringWriter();
      reader.transferTo(text);
      return text.toString();
    } catch (IOException e) {
      throw ConfigNode.errorAt(file.toString(), "The file is not UTF-8 text.", "Save it as UTF-8.");
    }
  }

  private static byte[] bytesOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw ConfigNode.errorAt(file.toString(), "The file does not exist.", "Check the path.");
    } catch (AccessDeniedException e) {
      throw ConfigNode.errorAt(
          file.toString(), "Permission is denied.", "Let this user read the file.");
    } catch (IOException e) {
      throw ConfigNode.errorAt(
          file.toString(), "The file cannot be read: " + e.getMessage() + ".", "Check the path.");
    }
  }
}
