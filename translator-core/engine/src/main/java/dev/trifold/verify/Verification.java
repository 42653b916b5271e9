package dev.trifold.verify;

import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a verification found.
 *
 * @param version the source version that the target holds; empty if it is absent or unreadable
 * @param differences the first few, as sentences
 * @param warnings what could not be checked
 * @param error why the comparison could not be finished, if so
 */
public record Verification(
    Location table,
    String sourceFormat,
    String target,
    OptionalLong version,
    OptionalLong sourceVersion,
    long files,
    List<String> differences,
    long differenceCount,
    List<String> warnings,
    Optional<TrifoldException> error) {
  /** Its {@link #label} is part of the JSON output. */
  public enum Verdict {
    OK,
    ABSENT,
    DIFFERENT,
    FAILED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Such as "2 differences from Delta version 7". */
  public String summary() {
    return Text.count(differenceCount, "difference")
        + " from "
        + sourceFormat
        + (version.isPresent() ? " version " + version.getAsLong() : "");
  }

  public Verdict verdict() {
    if (differenceCount > 0) {
      return Verdict.DIFFERENT;
    }
    return error.isPresent() ? Verdict.FAILED : version.isPresent() ? Verdict.OK : Verdict.ABSENT;
  }
}
