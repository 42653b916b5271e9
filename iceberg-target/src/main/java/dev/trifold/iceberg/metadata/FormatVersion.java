package dev.trifold.iceberg.metadata;

import dev.trifold.spi.TargetProvider;
import dev.trifold.spi.TargetSettings;
import java.util.List;
import java.util.Optional;

/** The user's choice of Iceberg's format version. */
public final class FormatVersion {
  public static final TargetProvider.Choice CHOICE =
      new TargetProvider.Choice(
          "iceberg_version",
          List.of("2", "3"),
          "Iceberg's format version; a sync remembers it. Default: the target's, or 2.");

  private FormatVersion() {}

  /** Empty if the table is to keep the version that it has. */
  public static Optional<Integer> askedIn(TargetSettings settings) {
    return Optional.ofNullable(settings.choices().get(CHOICE.key())).map(Integer::valueOf);
  }
}
