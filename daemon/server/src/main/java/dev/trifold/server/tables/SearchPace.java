package dev.trifold.server.tables;

import dev.trifold.config.TableOrigin;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Spaces out the searches of stores that charge for requests. Each folder above the tables costs
 * two listings, so the more of them there are, the more rounds are left out.
 */
final class SearchPace {
  static final Duration ROUND = Duration.ofSeconds(30);

  private static final int FOLDERS_OF_A_ROUND = 10;
  private static final int MAX_ROUNDS_APART = 60;

  private record LastSearch(int folders, int roundsSince) {}

  private final Map<TableOrigin, LastSearch> searches = new ConcurrentHashMap<>();

  void searched(TableOrigin origin, int folders) {
    searches.put(origin, new LastSearch(folders, 0));
  }

  /** Begins a round, and gives those of the origins whose turn it is. */
  Collection<TableOrigin> nextRound(Collection<TableOrigin> origins) {
    searches.keySet().retainAll(origins);
    searches.replaceAll((origin, last) -> new LastSearch(last.folders(), last.roundsSince() + 1));
    int folders = searches.values().stream().mapToInt(LastSearch::folders).sum();
    int apart = Math.min(MAX_ROUNDS_APART, (folders + FOLDERS_OF_A_ROUND - 1) / FOLDERS_OF_A_ROUND);

    return origins.stream()
        .filter(
            origin ->
                Optional.ofNullable(searches.get(origin))
                    .filter(
                        last ->
                            last.roundsSince()
                                < Math.max(apart, last.folders() == 0 ? 0 : roundsOfAPoll(origin)))
                    .isEmpty())
        .toList();
  }

  /** Whoever polls seldom, to save money, wants no frequent search either. */
  private static long roundsOfAPoll(TableOrigin origin) {
    return Math.min(MAX_ROUNDS_APART, origin.poll().orElse(Duration.ZERO).dividedBy(ROUND));
  }
}
