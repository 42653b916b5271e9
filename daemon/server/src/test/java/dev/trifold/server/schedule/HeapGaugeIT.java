package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.testing.Launcher;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapGaugeIT {
  /** Keeps a share of a 100 MB heap alive, makes garbage, and says whether it ever looked full. */
  public static void main(String[] args) {
    HeapGauge gauge = HeapGauge.ofThisProcess(WarmSyncs.forHeapOf(0));
    byte[][] live = new byte[Integer.parseInt(args[0]) * 16][];
    boolean full = false;
    for (int i = 0; i < 10_000 && !full; i++) {
      live[i % live.length] = new byte[65_000];
      full = gauge.isFull();
    }
    System.out.println("full=" + full);
  }

  @ParameterizedTest
  @CsvSource({"30,false", "89,true"})
  void garbageIsNoPressureThoughNoCollectionCanBeForced(
      String liveMegabytes, boolean full, @TempDir Path folder) throws Exception {
    try (var launcher = new Launcher(folder)) {
      List<String> java =
          List.of(
              "-Xmx100m",
              "-XX:+DisableExplicitGC",
              "-cp",
              System.getProperty("java.class.path"),
              getClass().getName());

      assertThat(launcher.java(java, liveMegabytes).awaitSuccess()).contains("full=" + full);
    }
  }
}
