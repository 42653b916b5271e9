package dev.trifold.api;

/** A format that a table can be made readable as. Later releases may add more. */
public enum TargetFormat {
  /** Apache Iceberg, at {@code <table>/_iceberg}. */
  ICEBERG,
  /** Apache Hudi, at {@code <table>/.hoodie}. */
  HUDI,
  /** Apache Hudi over copies of the data files, at {@code <table>/_hudi}. Never a default. */
  HUDI_MIRROR,
  /**
   * Delta Lake, for an Iceberg or a Hudi table, at {@code <table>/_delta} or in {@code .hoodie}.
   */
  DELTA
}
