package dev.trifold.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.cli.Main;
import dev.trifold.plugins.Format;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Random;
import java.util.stream.Stream;

/** A Delta table on local disk, and the command line for one of its targets, in this JVM. */
final class LocalTable {
  /** How a command ended. */
  record Outcome(int status, String out, String err) {}

  final Storage storage = new LocalStorage();
  final DeltaWriter writer;
  final Location location;
  final Format format;

  /** Writes versions 0 and 1, with three files. */
  LocalTable(Path folder, Format format) {
    this.location = Location.of(folder);
    this.format = format;
    this.writer = new DeltaWriter(storage, location, new Random(0));
    writer.append(3);
  }

  private LocalTable(DeltaWriter writer, Location location, Format format) {
    this.location = location;
    this.format = format;
    this.writer = writer;
  }

  /** The same table, with commands for another target. */
  LocalTable as(Format other) {
    return new LocalTable(writer, location, other);
  }

  /** Copies every file. The copy is judged by the original's record of versions. */
  LocalTable copyTo(Path folder) {
    var copy = new LocalTable(writer, Location.of(folder), format);
    for (StoredFile file : Folders.filesBelow(storage, location)) {
      storage.write(
          copy.location.resolve(file.location().relativeTo(location).orElseThrow()),
          storage.read(file.location()));
    }
    return copy;
  }

  Location targetFolder() {
    return Folders.of(location, format);
  }

  TargetRef target() {
    return TargetRef.in(
        location,
        format.provider(),
        TargetSettings.REMEMBERED,
        new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC()));
  }

  Contents read() {
    return Contents.of(target(), location, writer.everyPath());
  }

  Outcome run(String command, String... flags) {
    return run(location, format, command, flags);
  }

  static Outcome run(Location location, Format format, String command, String... flags) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    String[] arguments =
        Stream.concat(
                Stream.of(command, location.display(), "--to", format.label()), Stream.of(flags))
            .toArray(String[]::new);
    int status =
        Main.run(
            arguments,
            InputStream.nullInputStream(),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8));
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Syncs, after which the target must equal Delta's newest version. */
  void assertSyncs(String... flags) {
    Outcome sync = run("sync", flags);
    assertThat(sync.status()).as("%s", sync).isZero();
    assertThat(read()).isEqualTo(writer.head());
  }

  void assertVerifies() {
    Outcome verify = run("verify");
    assertThat(verify.out())
        .as("%s", verify)
        .contains("ok, equal to Delta version " + writer.head().version());
  }

  /** Syncs, which must fail with one line that has the cause and then the remedy. */
  void assertSyncFails(String cause, String remedy) {
    Outcome sync = run("sync");
    assertThat(sync.status()).as("%s", sync).isEqualTo(1);
    assertThat(sync.err()).hasLineCount(1).containsSubsequence(cause, remedy);
  }

  void assertStaysAt(long version) {
    assertThat(writer.check(target())).isEqualTo(version);
  }

  void assertHasNoTarget() {
    assertThat(Folders.holdsATable(storage, location, format)).isFalse();
  }
}
