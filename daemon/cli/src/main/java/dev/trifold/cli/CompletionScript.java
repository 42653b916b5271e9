package dev.trifold.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the completion script for Bash and Zsh. The build runs it for the archive. */
public final class CompletionScript {
  private CompletionScript() {}

  /** Takes the file to write. */
  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[0]).toAbsolutePath();
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, AutoComplete.bash("trifold", Main.commandLine()));
  }
}
