package dev.trifold.config;

import dev.trifold.settings.ConfigNode;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Include and exclude globs, read as in {@code .gitignore}: one that matches a folder covers all
 * below it, and one without a slash matches a name at any depth.
 */
public final class Globs {
  static final Globs ALL = new Globs(List.of(List.of(), List.of()), List.of(), List.of());

  private static final String ANY_DEPTH = "**/";

  private final List<List<String>> typed;
  private final List<PathMatcher> include;
  private final List<PathMatcher> exclude;

  private Globs(List<List<String>> typed, List<PathMatcher> include, List<PathMatcher> exclude) {
    this.typed = typed;
    this.include = include;
    this.exclude = exclude;
  }

  static Globs read(ConfigNode include, ConfigNode exclude) {
    return new Globs(List.of(texts(include), texts(exclude)), matchers(include), matchers(exclude));
  }

  /** Whether a table at this relative path is wanted. */
  public boolean admit(String path) {
    return (include.isEmpty() || cover(include, path)) && !excludes(path);
  }

  /** Whether nothing at or below this relative path is wanted. */
  public boolean excludes(String path) {
    return cover(exclude, path);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Globs that && typed.equals(that.typed);
  }

  @Override
  public int hashCode() {
    return typed.hashCode();
  }

  private static List<String> texts(ConfigNode globs) {
    return globs.items().stream().map(ConfigNode::text).toList();
  }

  private static boolean cover(List<PathMatcher> globs, String path) {
    if (globs.isEmpty()) {
      return false;
    }
    for (Path folder = Path.of(path); folder != null; folder = folder.getParent()) {
      for (PathMatcher glob : globs) {
        if (glob.matches(folder)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<PathMatcher> matchers(ConfigNode globs) {
    return globs.items().stream()
        .map(glob -> glob.parsed(Globs::matcher, "Write a glob such as \"sales/*\" or \"*_tmp\"."))
        .toList();
  }

  private static PathMatcher matcher(String typed) {
    if (typed.contains("://")) {
      throw new IllegalArgumentException("a glob is relative to its prefix");
    }
    String glob = typed.replaceFirst("/+$", "");
    String anchored = glob.contains("/") ? glob.replaceFirst("^\\.?/", "") : ANY_DEPTH + glob;
    PathMatcher whole = FileSystems.getDefault().getPathMatcher("glob:" + anchored);
    if (!anchored.startsWith(ANY_DEPTH)) {
      return whole;
    }
    PathMatcher atTop =
        FileSystems.getDefault().getPathMatcher("glob:" + anchored.substring(ANY_DEPTH.length()));
    return path -> whole.matches(path) || atTop.matches(path);
  }
}
