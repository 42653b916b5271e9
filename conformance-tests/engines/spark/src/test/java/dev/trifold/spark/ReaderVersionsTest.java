package dev.trifold.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.HoodieDataSourceHelpers;
import org.apache.iceberg.IcebergBuild;
import org.junit.jupiter.api.Test;

class ReaderVersionsTest {
  @Test
  @GlueReaders
  void theClassPathHoldsTheReadersThatThisRunIsAbout() {
    assertThat(IcebergBuild.version()).isEqualTo(System.getProperty("readers.iceberg"));
    assertThat(HoodieDataSourceHelpers.class.getProtectionDomain().getCodeSource().getLocation())
        .asString()
        .endsWith("-" + System.getProperty("readers.hudi") + ".jar");
  }
}
