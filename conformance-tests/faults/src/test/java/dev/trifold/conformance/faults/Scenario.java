package dev.trifold.conformance.faults;

import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;

/**
 * The shape of one run. Each seed has its own mix, since some bugs show only while other kinds of
 * trouble stay away.
 *
 * @param commits how many the Delta writer makes while there are faults
 * @param faults the kinds that occur; one that is listed twice is twice as likely
 * @param faultOdds one in so many writes meets a fault, and a third as many reads
 * @param fullOdds one in so many syncs is a full one
 */
record Scenario(
    int commits,
    int syncers,
    TargetSettings settings,
    List<Fault> faults,
    int faultOdds,
    int fullOdds,
    boolean vectors,
    boolean cleansLog,
    boolean skewedClocks) {

  static Scenario draw(Random random) {
    // Iceberg first deletes a metadata file at its twentieth version.
    int commits = random.nextInt(7) == 0 ? 22 + random.nextInt(16) : 2 + random.nextInt(9);
    List<Fault> faults = new ArrayList<>(List.of(Fault.PAUSE, Fault.PAUSE));
    for (Fault fault : Fault.values()) {
      if (fault != Fault.NONE && random.nextBoolean()) {
        faults.add(fault);
      }
    }
    var settings =
        Given.settings(
            OptionalInt.of(random.nextInt(4) == 0 ? 3 : 2),
            OptionalInt.of(1 + random.nextInt(3)),
            Duration.ZERO);
    return new Scenario(
        commits,
        2 + random.nextInt(3),
        settings,
        faults,
        3 + random.nextInt(14),
        random.nextBoolean() ? 5 : 40,
        random.nextInt(4) == 0,
        random.nextInt(3) == 0,
        random.nextInt(3) == 0);
  }

  Fault faultFor(InterceptedStorage.Call call, Random random) {
    return random.nextInt(call.mutates() ? faultOdds : 3 * faultOdds) == 0
        ? faults.get(random.nextInt(faults.size()))
        : Fault.NONE;
  }
}
