package dev.trifold.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Supplier;

/** A config file that can be read again, with the same flags and environment. */
public final class ConfigFile {
  private final Path path;
  private final Supplier<Config> reader;
  private String stampWhenRead = "";
  private String stampLastSeen = "";

  public ConfigFile(Path path, Supplier<Config> reader) {
    this.path = path;
    this.reader = reader;
  }

  public Path path() {
    return path;
  }

  /** Throws if the file is bad. It then counts as read all the same. */
  public synchronized Config read() {
    stampWhenRead = stamp();
    return reader.get();
  }

  /**
   * Whether the file differs from what was read, and is as the last call saw it. So a file that is
   * still being written is left alone.
   */
  public synchronized boolean hasSettledOnAChange() {
    String before = stampLastSeen;
    stampLastSeen = stamp();
    return stampLastSeen.equals(before) && !stampLastSeen.equals(stampWhenRead);
  }

  /** Follows links, which is how Kubernetes swaps a mounted file. A pipe cannot be read twice. */
  private String stamp() {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return file.isRegularFile()
          ? file.fileKey() + " " + file.lastModifiedTime() + " " + file.size()
          : "no file";
    } catch (IOException e) {
      return "unreadable";
    }
  }
}
