package dev.trifold.hudi.mirror;

import dev.trifold.model.Fingerprint;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A copy's file name: {@code <source>-<instant>_0-<digest>_<instant>.parquet}. Hudi takes the first
 * part for the file id. It holds the instant, so that no commit reuses an id that another has
 * hidden. It lacks the digest, so that readers pick one of two copies that two releases wrote.
 */
public record BaseFileName(String fileId, String instant) {
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f]{32}-(\\d{17}))_0-\\d+-\\d+_\\2\\.parquet");

  /** The name that a commit gives a copy of {@link CopyEntry#source}. */
  public static BaseFileName of(String source, String instant) {
    Fingerprint hash = Fingerprint.of(source);
    HexFormat hex = HexFormat.of();
    return new BaseFileName(
        hex.toHexDigits(hash.high()) + hex.toHexDigits(hash.low()) + "-" + instant, instant);
  }

  /** Empty for any other file. */
  public static Optional<BaseFileName> parse(String fileName) {
    Matcher parts = NAME.matcher(fileName);
    return parts.matches()
        ? Optional.of(new BaseFileName(parts.group(1), parts.group(2)))
        : Optional.empty();
  }

  public String fileName(long digest) {
    return fileId
        + "_0-"
        + (digest >>> 32)
        + "-"
        + (digest & 0xFFFFFFFFL)
        + "_"
        + instant
        + ".parquet";
  }
}
