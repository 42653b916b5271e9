package dev.trifold.spark;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Finds Hudi by name, because the Spark 4 module compiles these helpers without it. */
final class HudiSession {
  private HudiSession() {}

  /** A plain session if the run has no Hudi reader. */
  @SuppressWarnings("unchecked")
  static SparkSession open(LocalSpark spark) throws ReflectiveOperationException {
    if (System.getProperty("readers.hudi") == null) {
      return spark.session(extensions -> BoxedUnit.UNIT, Map.of());
    }
    Class<?> extension = Class.forName("org.apache.spark.sql.hudi.HoodieSparkSessionExtension");
    return spark.session(
        (Function1<SparkSessionExtensions, BoxedUnit>) extension.getConstructor().newInstance(),
        Map.of(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog"));
  }
}
