package dev.trifold.hudi.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.storage.StoredFile;
import java.util.stream.Stream;

/**
 * Makes Hudi 0.15 throw on a partitioned table when it lacks {@code hoodie.metadata.enable=true}.
 * Without the option it looks for folders with a partition marker, finds none, and gives no rows.
 * So {@code .hoodie} itself gets a marker, and a file that is no Parquet, whose name the error
 * shows.
 */
public final class OptionGuard {
  private OptionGuard() {}

  /** Writes what the listing lacks. */
  public static void ensure(HudiFolder hoodie, HudiFolder.Listing root) {
    ensure(
        hoodie, root, HudiPaths.OPTION_HINT, "Read this table with hoodie.metadata.enable=true.\n");
    ensure(
        hoodie,
        root,
        HudiPaths.PARTITION_MARKER,
        "commitTime=00000000000000001\npartitionDepth=1\n");
  }

  /** The guard's files in a listing. */
  public static Stream<StoredFile> in(HudiFolder.Listing root) {
    return Stream.of(HudiPaths.OPTION_HINT, HudiPaths.PARTITION_MARKER)
        .flatMap(name -> root.get(name).stream());
  }

  private static void ensure(
      HudiFolder hoodie, HudiFolder.Listing root, String name, String content) {
    if (!root.has(name)) {
      hoodie.storage().write(hoodie.paths().root().resolve(name), content.getBytes(UTF_8));
    }
  }
}
