package dev.trifold.hudi.format;

import dev.trifold.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** The names of everything in {@code .hoodie}. */
public record HudiPaths(Location table, Location root) {
  public static final String PROPERTIES = "hoodie.properties";
  public static final String METADATA = "metadata";
  public static final String COMMIT = ".replacecommit";
  static final String SLICE_COMMIT = ".deltacommit";

  /** Hudi's own suffix for a clean, which keeps its instant apart from the commit's. */
  public static final String CLEAN = "002.clean";

  /** Readers trust a metadata instant with this suffix, though no commit of the table has it. */
  public static final String SLICE_SUFFIX = "010";

  /** With these two, Hudi 0.15 takes {@code .hoodie} for a partition; see {@code OptionGuard}. */
  static final String PARTITION_MARKER = ".hoodie_partition_metadata";

  static final String OPTION_HINT =
      "set-hoodie.metadata.enable-to-true_0-0-0_00000000000000001.parquet";

  private static final String CLAIM = "trifold-step-";
  private static final String INTENT = "trifold-intent-";
  private static final int CLAIM_DIGITS = 12;
  private static final String FILE_GROUP = "files-0000-0";

  public Location properties() {
    return root().resolve(PROPERTIES);
  }

  public Location commit(String instant) {
    return root().resolve(instant + COMMIT);
  }

  public Location clean(String floor) {
    return root().resolve(floor + CLEAN);
  }

  public Location claim(long number) {
    return root().resolve(CLAIM + String.format(Locale.ROOT, "%0" + CLAIM_DIGITS + "d", number));
  }

  public Location newIntent(String instant) {
    return newIntents(List.of(instant)).get(0);
  }

  /** Intents that share their {@link #intentWriter}. */
  public List<Location> newIntents(List<String> instants) {
    String writer = Long.toHexString(ThreadLocalRandom.current().nextLong());
    List<Location> intents = new ArrayList<>();
    for (String instant : instants) {
      intents.add(root().resolve(INTENT + instant + "-" + writer));
    }
    return intents;
  }

  public Location metadata() {
    return root().resolve(METADATA);
  }

  public Location metadataTimeline() {
    return metadata().resolve(".hoodie");
  }

  public Location metadataProperties() {
    return metadataTimeline().resolve(PROPERTIES);
  }

  public Location sliceCommit(String slice) {
    return metadataTimeline().resolve(slice + SLICE_COMMIT);
  }

  /** The metadata table's one partition, which lists the data files. */
  public Location files() {
    return metadata().resolve("files");
  }

  public static String baseName(String slice) {
    return FILE_GROUP + "_0-0-0_" + slice + ".hfile";
  }

  /** The checksum is in the name, so that racing writers never put two contents under one. */
  static String logName(String slice, long step, int part, long checksum) {
    return "."
        + FILE_GROUP
        + "_"
        + slice
        + ".log."
        + step
        + "_"
        + part
        + "-"
        + (checksum >>> 1)
        + "-0";
  }

  /**
   * Whether a name is of the kinds of instant that Trifold writes. Hudi's own writers also leave
   * others.
   */
  public static boolean isOurInstant(String name) {
    return name.matches("[0-9]{17}(\\.commit|\\.replacecommit|002\\.clean)");
  }

  /**
   * Whether Trifold writes files of this name into {@code .hoodie}. Hadoop's checksum of the
   * properties and Hudi's backup of them go with them, since they would outlive the table and break
   * the next.
   */
  public static boolean isOursInRoot(String name) {
    return isOurInstant(name)
        || name.startsWith("trifold-")
        || name.contains(PROPERTIES)
        || name.equals(PARTITION_MARKER)
        || name.equals(OPTION_HINT);
  }

  public static boolean isOursInMetadataTimeline(String name) {
    return name.contains(PROPERTIES) || name.endsWith(SLICE_SUFFIX + SLICE_COMMIT);
  }

  public static boolean isOursInFiles(String name) {
    return name.contains(FILE_GROUP + "_") && sliceOf(name).endsWith(SLICE_SUFFIX);
  }

  public static boolean isLog(String name) {
    return name.startsWith(".") && name.contains(".log.");
  }

  /** The slice of a base or log file; empty for any other name. */
  public static String sliceOf(String name) {
    int start = isLog(name) ? name.indexOf('_') : name.lastIndexOf('_');
    return Instants.leading(name.substring(start + 1));
  }

  /** The number of a claim; 0 for any other name. */
  public static long claimNumber(String name) {
    if (name.length() != CLAIM.length() + CLAIM_DIGITS || !name.startsWith(CLAIM)) {
      return 0;
    }
    String digits = Instants.leading(name.substring(CLAIM.length()) + ".");
    return digits.isEmpty() ? 0 : Long.parseLong(digits);
  }

  /** The instant of an intent; empty for any other name. */
  public static String intentInstant(String name) {
    return name.startsWith(INTENT) && name.length() > INTENT.length() + Instants.LENGTH
        ? name.substring(INTENT.length(), INTENT.length() + Instants.LENGTH)
        : "";
  }

  public static String intentWriter(String intent) {
    return intent.substring(INTENT.length() + Instants.LENGTH);
  }
}
