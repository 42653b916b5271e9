package dev.trifold.config;

import dev.trifold.config.yaml.TextFile;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.ConfigNode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** A token that can change nothing. It is either given or kept in a file. */
public record ReadToken(String name, Optional<String> given, Optional<Path> file, Rights rights) {
  private static final Set<String> KEYS =
      Set.of("token", "token_file", "namespaces", "credentials");

  /** No error quotes a key or a value: one slip of a space makes the secret part of either. */
  static ReadToken read(String name, ConfigNode entry, Path folder) {
    if (!name.matches("[\\w.-]{1,64}") || !entry.isMap()) {
      throw entry.error(
          "A read token is not a name with a section under it.",
          "Write it like 'analysts: {token_file: analysts.token}', with a name of letters, digits,"
              + " dots, dashes and underscores.");
    }
    if (!KEYS.containsAll(entry.fields().keySet())) {
      throw entry.error(
          "The read token " + name + " has an unknown key.",
          "Use token, token_file, namespaces and credentials, each with a space after the colon.");
    }
    if (entry.find("token").isPresent() == entry.find("token_file").isPresent()) {
      throw entry.error(
          "The read token " + name + " needs either token or token_file.", "Give it just one.");
    }
    return new ReadToken(
        name,
        entry.find("token").map(ConfigNode::text),
        entry
            .find("token_file")
            .map(path -> path.parsed(folder::resolve, "Write the path of a file.")),
        Rights.read(entry));
  }

  /** Reads the file, if the token is kept in one. */
  public String secret() {
    return given.orElseGet(() -> secretIn(file.orElseThrow()));
  }

  static String secretIn(Path file) {
    String secret = TextFile.read(file).strip();
    if (secret.isEmpty()) {
      throw TrifoldException.usage(
          ErrorCode.TOKEN_REQUIRED, file + " is empty.", "Put the token in it.");
    }
    return secret;
  }

  /** Without the secret. */
  @Override
  public String toString() {
    return name;
  }
}
