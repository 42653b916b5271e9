package dev.trifold.spark;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import scala.Option;

/** Writes {@code examples/bike_trips}. The trips are invented, and the same on every run. */
public final class BikeTrips {
  private static final List<String> DISTRICTS = List.of("harbour", "hillside", "old_town");
  private static final List<String> STATIONS =
      List.of("Ferry Pier", "Fish Market", "Library", "Mill Bridge", "Observatory", "Rose Garden");
  private static final Instant FIRST_MORNING = Instant.parse("2025-06-02T06:00:00Z");
  private static final int TRIPS_A_DAY = 60;

  private final Random random = new Random(1);

  private BikeTrips() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 1 || Files.exists(Path.of(args[0]))) {
      System.err.println("usage: BikeTrips <folder that does not exist yet>");
      System.exit(2);
    }
    Path folder = Path.of(args[0]).toAbsolutePath();
    try (LocalSpark spark = new LocalSpark()) {
      SparkSession session = spark.delta();
      new BikeTrips().history("delta.`" + folder + "`").forEach(session::sql);
      // The launcher rehearses on this table, so its class archive gets the checkpoint reader.
      DeltaLog log = DeltaLog.forTable(session, folder.toString());
      log.checkpoint(log.unsafeVolatileSnapshot(), Option.empty());
    }
    removeHadoopChecksums(folder);
  }

  /** One statement for each Delta version. */
  private List<String> history(String table) {
    return List.of(
        """
        CREATE TABLE %s (
          trip_id BIGINT,
          started_at TIMESTAMP,
          from_station STRING,
          to_station STRING,
          minutes INT,
          fare DECIMAL(6, 2) COMMENT 'What the rider paid',
          district STRING)
        USING delta PARTITIONED BY (district)
        """
            .formatted(table),
        "INSERT INTO " + table + " VALUES " + trips(0, false),
        "INSERT INTO " + table + " VALUES " + trips(1, false),
        "UPDATE " + table + " SET fare = 0 WHERE district = 'harbour' AND minutes < 10",
        "DELETE FROM " + table + " WHERE minutes = 0",
        "ALTER TABLE " + table + " ADD CONSTRAINT trip_takes_time CHECK (minutes > 0)",
        "ALTER TABLE " + table + " ADD COLUMN electric BOOLEAN AFTER fare",
        "INSERT INTO " + table + " VALUES " + trips(2, true),
        "OPTIMIZE " + table);
  }

  /** A day's rows. Before the constraint, every twentieth trip is a bike put straight back. */
  private String trips(int day, boolean afterAlterations) {
    StringJoiner rows = new StringJoiner(", ");
    for (int trip = 0; trip < TRIPS_A_DAY; trip++) {
      Instant start =
          FIRST_MORNING.plus(day, ChronoUnit.DAYS).plusSeconds(trip * 900L + random.nextInt(900));
      int minutes = !afterAlterations && trip % 20 == 7 ? 0 : 3 + random.nextInt(45);
      rows.add(
          String.format(
              Locale.ROOT,
              "(%d, TIMESTAMP '%s', '%s', '%s', %d, %s, %s'%s')",
              day * TRIPS_A_DAY + trip + 1,
              start,
              pick(STATIONS),
              pick(STATIONS),
              minutes,
              BigDecimal.valueOf(100 + 15L * minutes, 2),
              afterAlterations ? random.nextBoolean() + ", " : "",
              pick(DISTRICTS)));
    }
    return rows.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Hadoop's local file system puts a hidden checksum beside each file; Delta needs none. */
  private static void removeHadoopChecksums(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        if (file.getFileName().toString().matches("\\..*\\.crc")) {
          Files.delete(file);
        }
      }
    }
  }
}
