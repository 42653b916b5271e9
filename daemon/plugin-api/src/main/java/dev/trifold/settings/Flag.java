package dev.trifold.settings;

import java.util.List;

/**
 * A setting's spelling on the command line.
 *
 * @param label stands for the value in the help; empty for a switch
 * @param negatable a switch that also has a {@code --no-} form
 * @param choices what the shell offers
 */
public record Flag(
    String name, String label, boolean negatable, String description, List<String> choices) {
  public Flag(String name, String label, boolean negatable, String description) {
    this(name, label, negatable, description, List.of());
  }

  /** Its label is then a plural, such as {@code <readers>}. */
  public boolean takesList() {
    return label.endsWith("s>");
  }
}
