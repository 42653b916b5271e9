package dev.trifold;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleBordersTest {
  private static final JavaClasses PRODUCT =
      ArchConfiguration.withThreadLocalScope(
          (Function<ArchConfiguration, JavaClasses>) ModuleBordersTest::importProduct);
  private static final String[] CORE = {
    "dev.trifold.error",
    "dev.trifold.model",
    "dev.trifold.readers",
    "dev.trifold.spi",
    "dev.trifold.storage",
    "dev.trifold.sync",
    "dev.trifold.verify"
  };
  private static final String[] EVERYWHERE = {"java..", "org.slf4j..", "org.jspecify.."};

  @Test
  void theCoreKnowsNoFormat() {
    classes()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed())
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "dev.trifold.delta.., io.delta.kernel.. org.apache.parquet.. org.roaringbitmap.. io.airlift.compress.. org.xerial.snappy.. com.github.luben.zstd.. org.apache.arrow.flatbuf.. com.google.flatbuffers..",
    "dev.trifold.iceberg.., org.apache.iceberg.. org.apache.parquet.. org.apache.avro.. org.roaringbitmap.. com.fulcrumgenomics.jlibdeflate..",
    "dev.trifold.hudi.., org.apache.hudi.. org.apache.avro.."
  })
  void eachFormatUsesOnlyTheCoreAndItsOwnLibraries(String module, String libraries) {
    classes()
        .that()
        .resideInAPackage(module)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed((module + " com.fasterxml.jackson.. " + libraries).split(" ")))
        .check(PRODUCT);
  }

  @Test
  void formatsReachBytesOnlyThroughTheStorage() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.trifold.delta..",
            "dev.trifold.iceberg..",
            "dev.trifold.hudi..",
            "dev.trifold.sync")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..")
        .check(PRODUCT);
  }

  @Test
  void theProductHasNoSparkOrScala() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.trifold.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noFilesFormACycle() {
    var byFile =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getPackageName().startsWith("dev.trifold")
                ? SliceIdentifier.of(type.getName().split("\\$")[0])
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "source files";
          }
        };
    slices().assignedFrom(byFile).should().beFreeOfCycles().check(PRODUCT);
  }

  /** The first is used only from within itself, and from the others. */
  @ParameterizedTest
  @CsvSource({
    "delta.*.., delta..",
    "iceberg.*.., iceberg..",
    "hudi.*.., hudi..",
    "delta, delta.. translate",
    "iceberg, iceberg.. plugins",
    "hudi, hudi.. plugins",
    "store.s3, store.s3 plugins",
    "store.azure, store.azure plugins",
    "store.gcs, store.gcs plugins",
    "store.hdfs, store.hdfs plugins",
    "store.objects, store.objects store.azure store.gcs",
    "catalog.glue, catalog.glue plugins",
    "catalog.metastore, catalog.metastore plugins",
    "catalog.rest, catalog.rest plugins",
    "catalog.unity, catalog.unity plugins",
    "aws, aws store.s3 catalog.glue daemon.sqs",
    "config.yaml, config..",
    "daemon.., daemon.. cli",
    "daemon.http, daemon daemon.http daemon.admin daemon.rest",
    "daemon.kafka, daemon daemon.kafka daemon.admin daemon.metrics daemon.tables cli",
    "daemon.sqs, daemon daemon.sqs daemon.admin daemon.metrics",
    "cli.., cli..",
    "api, api"
  })
  void aPackageHasFewUsers(String used, String users) {
    classes()
        .that()
        .resideInAPackage("dev.trifold." + used)
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAnyPackage(
            Stream.of(users.split(" ")).map(user -> "dev.trifold." + user).toArray(String[]::new))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "software.amazon.., aws store.s3 catalog.glue daemon.sqs",
    "io.trino.hive.., catalog.metastore",
    "org.apache.thrift.., catalog.metastore",
    "org.apache.kafka.., daemon.kafka config",
    "org.eclipse.jetty.., daemon.http",
    "com.azure.., store.azure",
    "reactor.., store.azure",
    "com.google.cloud.., store.gcs",
    "com.google.api.., store.gcs",
    "com.google.auth.., store.gcs",
    "com.google.common.., store.gcs",
    "org.apache.arrow.., delta.datafile",
    "org.apache.hadoop.., store.hdfs",
    "picocli.., cli"
  })
  void aClientLibraryStaysInItsPackages(String library, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            Stream.of(users.split(" ")).map(user -> "dev.trifold." + user).toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  private static JavaClasses importProduct(ArchConfiguration configuration) {
    configuration.setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter()
        .withImportOption(new ImportOption.DoNotIncludeTests())
        .withImportOption(location -> !location.contains("-tests.jar"))
        .importPackages("dev.trifold");
  }

  private static String[] allowed(String... more) {
    return Stream.of(CORE, EVERYWHERE, more).flatMap(Arrays::stream).toArray(String[]::new);
  }
}
