package dev.trifold.conformance.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.cli.Main;
import dev.trifold.error.ErrorCode;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Plugins;
import dev.trifold.store.StoreProvider;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;

/** The command line in this JVM, with one store. */
public record Commands(StoreProvider provider) {
  /** Returns what it printed. */
  public String succeed(String... arguments) {
    var printed = new ByteArrayOutputStream();
    int status = run(printed, arguments);
    assertThat(status).as(printed.toString(UTF_8)).isZero();
    return printed.toString(UTF_8);
  }

  /** Returns the one line that a sync of the table prints as it fails with this code. */
  public String failToSync(Object table, ErrorCode code) {
    var json = new ByteArrayOutputStream();
    run(json, "sync", table.toString(), "--to", "iceberg", "--json");
    assertThat(json.toString(UTF_8)).contains("\"code\":\"" + code.label() + "\"");
    return fail("sync", table.toString(), "--to", "iceberg");
  }

  /** Returns the one line that it printed. */
  public String fail(String... arguments) {
    var printed = new ByteArrayOutputStream();
    assertThat(run(printed, arguments)).as(printed.toString(UTF_8)).isNotZero();
    assertThat(printed.toString(UTF_8)).hasLineCount(1);
    return printed.toString(UTF_8);
  }

  private int run(ByteArrayOutputStream printed, String... arguments) {
    var out = new PrintStream(printed, true, UTF_8);
    return Main.run(
        arguments,
        InputStream.nullInputStream(),
        out,
        out,
        new Plugins(Jobs.PLUGINS.sources(), List.of(provider), List.of(), Jobs.PLUGINS.targets()));
  }
}
