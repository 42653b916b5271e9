package dev.trifold.storage;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a file or folder is. It is not a URI: the path is the literal file name or object key, and
 * is never encoded or decoded.
 *
 * @param scheme lower case; {@code s3a} and {@code s3n} are spelled {@code s3}, {@code abfs} is
 *     {@code abfss}, and {@code wasb} is {@code wasbs}
 * @param authority the bucket, or empty on local disk
 * @param path empty for the root; otherwise it starts with a slash and does not end with one
 */
public record Location(String scheme, String authority, String path)
    implements Comparable<Location> {

  /** Parses {@code scheme://authority/path}, {@code file:/path} or an absolute local path. */
  public static Location parse(String text) {
    if (text.startsWith("/")) {
      return new Location("file", "", trimmed(text));
    }
    int colon = schemeLength(text);
    if (colon < 0) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "'" + text + "' is not an absolute location.",
          "Write it like /data/orders or s3://bucket/orders.");
    }
    String scheme = text.substring(0, colon).toLowerCase(Locale.ROOT);
    String rest = text.substring(colon + 1);
    String authority = "";
    if (rest.startsWith("//")) {
      int slash = rest.indexOf('/', 2);
      authority = rest.substring(2, slash < 0 ? rest.length() : slash);
      rest = slash < 0 ? "" : rest.substring(slash);
    }
    if (scheme.equals("file") && authority.equalsIgnoreCase("localhost")) {
      authority = "";
    }
    return new Location(usualSpelling(scheme), authority, trimmed(rest));
  }

  public static Location of(Path local) {
    return parse(local.toAbsolutePath().normalize().toString());
  }

  /** Whether {@link #parse} takes the text. */
  public static boolean isAbsolute(String text) {
    return text.startsWith("/") || schemeLength(text) > 0;
  }

  /** Appends one or more literal path segments. */
  public Location resolve(String relative) {
    return new Location(scheme, authority, path + "/" + relative);
  }

  /** The enclosing folder. The root is its own parent. */
  public Location parent() {
    return new Location(scheme, authority, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
  }

  /** The last path segment. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The path below a folder, if this lies strictly inside it and has no {@code ..} segment. */
  public Optional<String> relativeTo(Location folder) {
    int length = folder.path.length();
    boolean inside =
        scheme.equals(folder.scheme)
            && authority.equals(folder.authority)
            && path.length() > length + 1
            && path.startsWith(folder.path)
            && path.charAt(length) == '/'
            && !path.contains("/../")
            && !path.endsWith("/..");
    return inside ? Optional.of(path.substring(length + 1)) : Optional.empty();
  }

  /**
   * This location in the other's spelling, if both are in one Azure container or on one HDFS name
   * node. A reader that can open the other can then open this too.
   */
  public Location spelledLike(Location other) {
    boolean sameStore;
    if (AzureAuthority.isAzure(scheme) && AzureAuthority.isAzure(other.scheme)) {
      sameStore = AzureAuthority.parse(authority).means(AzureAuthority.parse(other.authority));
    } else {
      sameStore =
          scheme.equals("hdfs")
              && other.scheme.equals("hdfs")
              && (authority.isEmpty()
                  || withHdfsPort(authority).equalsIgnoreCase(withHdfsPort(other.authority)));
    }
    return sameStore ? new Location(other.scheme, other.authority, path) : this;
  }

  public boolean isLocal() {
    return scheme.equals("file");
  }

  /** The form that people type: a plain path on local disk. */
  public String display() {
    return isLocal() && authority.isEmpty() && !path.isEmpty() ? path : toString();
  }

  @Override
  public String toString() {
    return scheme + "://" + authority + path;
  }

  @Override
  public int compareTo(Location other) {
    return toString().compareTo(other.toString());
  }

  // Written out, since a record's own are bootstrapped at run time, which slows every command's
  // start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location that
        && path.equals(that.path)
        && authority.equals(that.authority)
        && scheme.equals(that.scheme);
  }

  @Override
  public int hashCode() {
    return 31 * path.hashCode() + authority.hashCode();
  }

  private static String usualSpelling(String scheme) {
    return switch (scheme) {
      case "s3a", "s3n" -> "s3";
      case "abfs" -> "abfss";
      case "wasb" -> "wasbs";
      default -> scheme;
    };
  }

  private static String withHdfsPort(String authority) {
    return authority.contains(":") ? authority : authority + ":8020";
  }

  private static int schemeLength(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == ':') {
        return i > 0 && text.startsWith("/", i + 1) ? i : -1;
      }
      boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
      if (!letter && (i == 0 || !((c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.'))) {
        return -1;
      }
    }
    return -1;
  }

  private static String trimmed(String path) {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(0, end);
  }
}
