package dev.trifold.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.job.SyncKeys;
import dev.trifold.job.TableJob;
import dev.trifold.settings.Settings;
import dev.trifold.spi.TargetProvider;
import dev.trifold.storage.Location;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * One table, with all levels of settings applied.
 *
 * @param named the targets that the user chose, if any
 */
public record TableSpec(Location location, List<TargetProvider> named, Settings settings) {
  private static final Duration DEFAULT_POLL = Duration.ofSeconds(5);
  private static final int ID_LENGTH = 16;

  /** Follows from the location alone, so it is the same after a restart and on every daemon. */
  public String id() {
    return UUID.nameUUIDFromBytes(location.toString().getBytes(UTF_8))
        .toString()
        .replace("-", "")
        .substring(0, ID_LENGTH);
  }

  /** As configured, or the parent folder without the {@code .db} of a Hive warehouse. */
  public String namespace() {
    return settings
        .get(TableKeys.NAMESPACE)
        .map(template -> fill(template, UnaryOperator.identity()))
        .orElseGet(() -> fill("{parent}", folder -> folder.replaceFirst("\\.db$", "")));
  }

  public String name() {
    return fill(settings.get(TableKeys.NAME).orElse("{table}"), UnaryOperator.identity());
  }

  public String qualifiedName() {
    return namespace() + "." + name();
  }

  /** Whether someone chose the name, so that it wins over one taken from a folder. */
  public boolean isNamed() {
    return settings
        .get(TableKeys.NAME)
        .filter(name -> !NameTemplate.hasPlaceholder(name))
        .isPresent();
  }

  public Duration poll() {
    return settings.get(TableKeys.POLL).orElse(DEFAULT_POLL);
  }

  /** Whether the user chose {@link #poll}, which then never slows. */
  public boolean isPollSet() {
    return settings.get(TableKeys.POLL).isPresent();
  }

  public Schedule schedule() {
    return settings.get(TableKeys.SCHEDULE).orElse(Schedule.CONTINUOUS);
  }

  public ZoneId timezone() {
    return settings.get(TableKeys.TIMEZONE).orElse(ZoneOffset.UTC);
  }

  public boolean unpublishDropped() {
    return settings.get(TableKeys.UNPUBLISH_DROPPED).orElse(false);
  }

  /** How often each target is compared with the source, if the user has said. */
  public Optional<Duration> audit() {
    return settings.get(TableKeys.AUDIT);
  }

  /** Past this lag the catalog refuses the table, and a target that cannot follow is withdrawn. */
  public Optional<Duration> maxLag() {
    return SyncKeys.options(settings).maxLag();
  }

  /**
   * Whether the user chose {@link #maxLag}, which then holds for a paused or scheduled table too.
   */
  public boolean isMaxLagSet() {
    return settings.get(SyncKeys.MAX_LAG).isPresent();
  }

  /**
   * The named targets, or the defaults of the table's format as far as that is known. What a table
   * already has says nothing here: it may be half of a first sync that was cut short, or that
   * another daemon is in the middle of. Calls no storage.
   */
  public List<TargetProvider> targetsIn(TableJob job) {
    return job.targetsFor(job.sources().lastKnown(), named);
  }

  public TableSpec naming(List<TargetProvider> targets) {
    return new TableSpec(location, targets, settings);
  }

  private String fill(String template, UnaryOperator<String> trim) {
    return NameTemplate.fill(
        template,
        NameTemplate.subject(location, settings),
        NameTemplate.prefixIn(settings),
        folder -> identifier(trim.apply(folder.orElse(""))));
  }

  /** Engines read a dot as one more level of namespace. */
  private static String identifier(String folder) {
    return folder.isEmpty() ? "default" : folder.replace('.', '_');
  }
}
