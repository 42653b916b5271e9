package dev.trifold.spi;

import dev.trifold.model.Fingerprint;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a corrected copy in {@code data/}.
 *
 * <p>The generation counts the commits since the table began to make copies. New copies get the
 * base's, so a retry after a crash finds them, and one of an earlier generation that no snapshot
 * names can never be named again. That makes it safe to delete, with no clock and no lock.
 *
 * @param source the fingerprint of the source file's location
 * @param digest see {@link dev.trifold.spi.PlannedCopy#digest}
 */
public record CopyName(Fingerprint source, long digest, long generation) {
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{16})([0-9a-f]{16})-([0-9a-f]{16})-([0-9]{1,18})\\.parquet");

  /** Empty for a file that is not ours. */
  public static Optional<CopyName> parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new CopyName(
            new Fingerprint(
                HexFormat.fromHexDigitsToLong(parts.group(1)),
                HexFormat.fromHexDigitsToLong(parts.group(2))),
            HexFormat.fromHexDigitsToLong(parts.group(3)),
            Long.parseLong(parts.group(4))));
  }

  public String text() {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(source.high())
        + hex.toHexDigits(source.low())
        + "-"
        + hex.toHexDigits(digest)
        + "-"
        + generation
        + ".parquet";
  }

  /** Stands for the whole name. */
  public Fingerprint fingerprint() {
    return new Fingerprint(source.high() ^ digest, source.low() + Fingerprint.mix(generation));
  }
}
