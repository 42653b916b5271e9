package dev.trifold.error;

/** Remedies that several refusals share, worded for Spark and for those who have none. */
public final class Remedies {
  private static final String SPARK = "in Spark, INSERT OVERWRITE t SELECT * FROM t";

  private static final String DELTA_RS =
      "for a Delta table in delta-rs, write_deltalake(path, DeltaTable(path).to_pyarrow_table(), mode=\"overwrite\")";

  private Remedies() {}

  /**
   * How to write a table's files again.
   *
   * @param sparkSettings what Spark needs for it, or empty
   */
  public static String rewrite(String sparkSettings) {
    return "Write the table again: " + inSpark(sparkSettings) + "; " + DELTA_RS + ".";
  }

  /** Like {@link #rewrite}, for files that Spark cannot read. */
  public static String rewriteInDeltaRs() {
    return "Write the table again: " + DELTA_RS + ".";
  }

  /** Like {@link #rewrite}, for files that delta-rs would misread or write alike. */
  public static String rewriteInSpark(String sparkSettings) {
    return "Write the table again: " + inSpark(sparkSettings) + ".";
  }

  private static String inSpark(String settings) {
    return settings.isEmpty() ? SPARK : SPARK + " with " + settings;
  }
}
