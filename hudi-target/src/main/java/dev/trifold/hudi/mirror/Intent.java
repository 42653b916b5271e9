package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A file that says that this process may yet write files with an instant. Readers take a file that
 * is older than the timeline for committed, so archival stops before every live intent.
 *
 * <p>It protects only writes that follow {@link #declare}. Safe for many threads.
 */
final class Intent {
  /** After this, its process is taken for dead. */
  static final Duration LIFETIME = Duration.ofDays(1);

  private static final Duration RENEWAL = Duration.ofHours(1);
  private static final byte[] LIVE = {};
  private static final byte[] ENDED = "ended\n".getBytes(UTF_8);

  private final HudiFolder hoodie;
  private final long baseStep;
  private final Location file;
  private Instant renewAt = Instant.MIN;

  Intent(HudiFolder hoodie, long baseStep, String instant) {
    this.hoodie = hoodie;
    this.baseStep = baseStep;
    this.file = hoodie.paths().newIntent(instant);
  }

  static boolean isLive(StoredFile intent, Instant now) {
    return intent.bytes() == LIVE.length && now.isBefore(intent.modified().plus(LIFETIME));
  }

  Location file() {
    return file;
  }

  /**
   * Writes the intent, and then confirms that the base is the newest step. So whoever archives on a
   * later step sees the intent.
   */
  synchronized void declare() {
    Instant now = hoodie.clock().instant();
    hoodie.storage().write(file, LIVE);
    if (hoodie.listBookkeeping().newestClaim() != baseStep) {
      throw HudiErrors.lostRace();
    }
    renewAt = now.plus(RENEWAL);
  }

  /** Call it before each write. */
  synchronized void renewIfDue() {
    if (!hoodie.clock().instant().isBefore(renewAt)) {
      declare();
    }
  }

  /**
   * Gives up, once every write has ended. If the mirror has moved on, the files may have come after
   * their clean-up, so the intent stays to ask for another.
   */
  void abandon() {
    if (hoodie.listBookkeeping().newestClaim() == baseStep) {
      hoodie.storage().delete(List.of(file));
    } else {
      hoodie.storage().write(file, ENDED);
    }
  }
}
