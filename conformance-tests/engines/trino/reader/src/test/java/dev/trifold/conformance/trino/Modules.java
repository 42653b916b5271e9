package dev.trifold.conformance.trino;

import dev.trifold.testing.Launcher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The other modules, which run as processes on the product's JDK, in {@code target/lake}. */
final class Modules {
  static final Path FOLDER =
      Path.of("target", "lake", "run-" + System.currentTimeMillis()).toAbsolutePath();

  private Modules() {}

  static Launcher launcher() {
    return new Launcher(FOLDER)
        .keepingErrorsApart()
        .with(Map.of("JAVA_HOME", System.getProperty("product.java.home")));
  }

  /** A module's own classes, if it has any, and the libraries that its build listed. */
  static String classPath(String module, String... ownClasses) throws IOException {
    Path target = Launcher.root().resolve(module).resolve("target");
    List<String> entries = new ArrayList<>(List.of(ownClasses));
    entries.addAll(
        List.of(Files.readString(target.resolve("classpath")).strip().split(File.pathSeparator)));
    return entries.stream()
        .map(entry -> target.resolve(entry).toString())
        .collect(Collectors.joining(File.pathSeparator));
  }
}
