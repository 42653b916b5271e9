package dev.trifold;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.trifold.cli.BuiltInPlugins;
import dev.trifold.job.Jobs;
import dev.trifold.settings.Section;
import dev.trifold.testing.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    "dev.trifold.delta.., dev.trifold.parquet.. io.delta.kernel.. com.ethlo.time.. org.apache.parquet.. org.roaringbitmap..",
    "dev.trifold.parquet.., org.apache.parquet.. shaded.parquet.. io.airlift.compress.. org.apache.arrow.flatbuf.. com.google.flatbuffers.. org.roaringbitmap..",
    "dev.trifold.iceberg.., dev.trifold.parquet.. org.apache.iceberg.. org.apache.parquet.. org.apache.avro.. org.roaringbitmap..",
    "dev.trifold.hudi.., dev.trifold.parquet.. org.apache.hudi.. org.apache.avro.."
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
            "dev.trifold.parquet..",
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
  void onlyDeltasModuleNamesItsLog() throws IOException {
    try (Stream<Path> files = Files.walk(Launcher.root())) {
      assertThat(
              files
                  .map(Launcher.root()::relativize)
                  .filter(
                      file ->
                          file.toString()
                              .matches("(?!conformance|delta-source).*/src/main/.*\\.java")))
          .hasSizeGreaterThan(100)
          .allSatisfy(
              file ->
                  assertThat(Launcher.root().resolve(file))
                      .content(UTF_8)
                      .doesNotContain("_delta_log"));
    }
  }

  @Test
  void theCommandsListThePluginsThatTheApiFinds() {
    assertThat(BuiltInPlugins.ALL.sections())
        .map(Section::name)
        .hasSize(8)
        .isEqualTo(Jobs.PLUGINS.sections().stream().map(Section::name).toList());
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

  /** The borders within a module, which Maven cannot hold. The first is used only by the others. */
  @ParameterizedTest
  @CsvSource({
    "delta.action, delta..",
    "delta.kernel, delta..",
    "delta.log, delta..",
    "delta.schema, delta..",
    "delta.value, delta..",
    "iceberg.*.., iceberg.. plugins",
    "hudi.*.., hudi.. plugins",
    "delta.writer, delta.writer plugins",
    "delta, delta.. plugins catalog.unity cli.doctor",
    "iceberg, iceberg.. plugins",
    "hudi, hudi.. plugins",
    "config.yaml, config..",
    "server.http, server server.http server.admin server.iceberg",
    "server.kafka, server server.kafka server.admin server.metrics server.tables cli",
    "server.sqs, server server.sqs server.admin server.metrics",
    "api, api cli"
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
    "software.amazon.., aws store.s3 catalog.glue server.sqs",
    "org.apache.kafka.., server.kafka config",
    "org.eclipse.jetty.., server.http",
    "org.apache.arrow.., parquet.footer",
    "org.apache.hadoop.., store.hdfs"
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
