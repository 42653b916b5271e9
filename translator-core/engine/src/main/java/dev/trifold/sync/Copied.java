package dev.trifold.sync;

/**
 * The copies that were written, or that a dry run would write.
 *
 * @param bytes in a dry run, those of the source files
 */
public record Copied(long files, long bytes) {
  public static final Copied NONE = new Copied(0, 0);

  public Copied plus(Copied other) {
    return new Copied(files + other.files, bytes + other.bytes);
  }
}
