package dev.trifold.spi;

import dev.trifold.storage.Location;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a user says about one source.
 *
 * @param choices a value for some of the providers' own choices, by its key
 * @param metadataFile gives the file that stands for the newest version, where the table's folder
 *     does not decide that. It may ask a catalog.
 */
public record SourceSettings(
    Map<String, String> choices, Optional<Supplier<Location>> metadataFile) {
  public static final SourceSettings NONE = new SourceSettings(Map.of(), Optional.empty());
}
