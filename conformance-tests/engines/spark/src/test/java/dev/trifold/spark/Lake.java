package dev.trifold.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** What the tests of one JVM share: a Spark, the product, and a folder for tables. */
final class Lake implements AutoCloseable {
  private final LocalSpark spark = new LocalSpark();
  private final Product product = new Product();
  private final Path folder = Files.createDirectory(spark.scratch().toRealPath().resolve("lake"));
  private final SparkSession delta = spark.delta();
  private final SparkSession iceberg = spark.iceberg(folder);
  private final SparkSession hudi = HudiSession.open(spark);
  private int tables;

  /** Hands the JVM's one lake to a test method or constructor. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Lake.class;
    }

    @Override
    public Lake resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Lake.class);
    }
  }

  private Lake() throws IOException, ReflectiveOperationException {}

  /** A table that does not exist yet, to be synced to the given targets. */
  SyncedTable table(Format... formats) {
    Path path = folder.resolve("table_" + ++tables);
    return new SyncedTable(
        new DeltaWriter(path, delta.newSession()),
        new Readers(path, iceberg.newSession(), hudi.newSession()),
        product,
        List.of(formats));
  }

  /** A table that does not exist yet, which Iceberg's or Hudi's writers will make. */
  SourceTable source(Format format) {
    return new SourceTable(
        format,
        folder.resolve("sources").resolve("table_" + ++tables),
        delta.newSession(),
        iceberg.newSession(),
        hudi.newSession(),
        product);
  }

  Product product() {
    return product;
  }

  @Override
  public void close() throws IOException {
    try (spark) {
      product.close();
    }
  }
}
