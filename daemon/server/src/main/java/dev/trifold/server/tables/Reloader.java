package dev.trifold.server.tables;

import dev.trifold.config.Config;
import dev.trifold.config.ConfigFile;
import dev.trifold.config.HttpSettings;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Text;
import dev.trifold.error.TrifoldException;
import dev.trifold.server.schedule.ErrorRecord;
import dev.trifold.server.schedule.SchedulerContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a changed config file in force, while the tables run on. */
public final class Reloader {
  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

  /**
   * What a reload did.
   *
   * @param restartKeys keys that have changed in the file, and keep their old values
   */
  public record Reloaded(RunningTables.TableChanges tables, List<String> restartKeys) {}

  private final Optional<ConfigFile> file;
  private final Consumer<HttpSettings> server;
  private final RunningTables lake;
  private final Discovery discovery;
  private final SchedulerContext scheduling;

  private volatile Optional<ErrorRecord> problem = Optional.empty();
  private volatile Optional<Instant> reloadedAt = Optional.empty();

  /**
   * Makes one that does not watch yet.
   *
   * @param server takes the new tokens and certificate, or throws and changes nothing
   */
  public Reloader(
      Optional<ConfigFile> file,
      Consumer<HttpSettings> server,
      RunningTables lake,
      Discovery discovery,
      SchedulerContext scheduling) {
    this.file = file;
    this.server = server;
    this.lake = lake;
    this.discovery = discovery;
    this.scheduling = scheduling;
  }

  /** Starts to watch the file. */
  public void start() {
    file.ifPresent(watched -> scheduling.execution().everyAlone(LOOK_EVERY, () -> look(watched)));
  }

  /** Throws, and leaves the old config in force, if there is no file or it is bad. */
  public synchronized Reloaded reload() {
    ConfigFile source =
        file.orElseThrow(
            () ->
                TrifoldException.usage(
                    ErrorCode.BAD_CONFIG,
                    "This daemon has no config file to reload.",
                    "Start it with trifold serve --config <file>."));
    Config running = lake.config();
    Reloaded done;
    try {
      Config read = source.read();
      var changes = lake.reconfigure(running.withTablesOf(read), () -> server.accept(read.http()));
      done = new Reloaded(changes, running.restartKeysChangedIn(read));
    } catch (RuntimeException e) {
      TrifoldException cause = TrifoldException.of(e);
      var refusal =
          TrifoldException.usage(
              ErrorCode.BAD_CONFIG,
              "The config was not reloaded, and the old one stays in force. " + cause.problem(),
              cause.remedy());
      notice(refusal);
      throw refusal;
    }
    discovery.start();
    reloadedAt = Optional.of(scheduling.clock().instant());
    problem = Optional.empty();
    LOG.info(
        "Reloaded {}: {} added, {} changed, {} removed.",
        source.path(),
        Text.count(done.tables().added(), "table"),
        done.tables().changed(),
        done.tables().removed());
    if (!done.restartKeys().isEmpty()) {
      notice(
          TrifoldException.usage(
              ErrorCode.BAD_CONFIG,
              "The config was reloaded, but a change of "
                  + String.join(", ", done.restartKeys())
                  + " needs a restart.",
              "Restart the daemon, or undo that change."));
    }
    return done;
  }

  /** For a signal, which has nobody to answer to but the log. */
  public void reloadAndLog() {
    try {
      reload();
    } catch (TrifoldException e) {
      if (file.isEmpty()) {
        LOG.warn("{}", e.getMessage());
      }
    }
  }

  /** Present while the file says something that is not in force. */
  public Optional<ErrorRecord> problem() {
    return problem;
  }

  public Optional<Instant> reloadedAt() {
    return reloadedAt;
  }

  private void look(ConfigFile watched) {
    if (watched.hasSettledOnAChange()) {
      reloadAndLog();
    }
  }

  private void notice(TrifoldException error) {
    ErrorRecord noticed = ErrorRecord.of(error, problem, scheduling.clock().instant());
    problem = Optional.of(noticed);
    LOG.atWarn().addKeyValue("code", noticed.code()).log("{}", noticed.text());
  }
}
