package dev.trifold.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.store.CredentialVendor.Lease;
import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LeaseCacheTest {
  private final FakeClock clock = new FakeClock();
  private final LeaseCache cache = new LeaseCache(this::issue, clock);
  private Runnable whileIssuing = () -> {};
  private int calls;

  @Test
  void credentialsAreSharedForHalfTheirLife() {
    Lease first = cache.get();
    clock.advance(Duration.ofMinutes(29));
    assertThat(cache.get()).isSameAs(first);

    clock.advance(Duration.ofMinutes(2));
    assertThat(cache.get().expires()).isAfter(first.expires());
    assertThat(calls).isEqualTo(2);
  }

  @Test
  void anOutageFailsNoReaderUntilTheCredentialsNearTheirEnd() {
    Lease first = cache.get();
    whileIssuing =
        () -> {
          throw TrifoldException.failed(ErrorCode.STS_UNAVAILABLE, "STS is away.", "");
        };

    clock.advance(Duration.ofMinutes(49));
    assertThat(cache.get()).isSameAs(first);
    clock.advance(Duration.ofMinutes(2));
    assertThatThrownBy(cache::get).hasMessageContaining("STS is away");
    assertThatThrownBy(cache::get).hasMessageContaining("STS is away");
    assertThat(calls).isEqualTo(3);

    whileIssuing = () -> {};
    clock.advance(Duration.ofSeconds(6));
    assertThat(cache.get().expires()).isAfter(first.expires());
  }

  @Test
  void otherReadersDoNotWaitForARenewal() {
    Lease first = cache.get();
    clock.advance(Duration.ofMinutes(31));
    List<Lease> meanwhile = new ArrayList<>();
    whileIssuing =
        () ->
            meanwhile.add(
                CompletableFuture.supplyAsync(cache::get).orTimeout(1, TimeUnit.MINUTES).join());

    assertThat(cache.get()).isNotSameAs(first);
    assertThat(meanwhile).containsExactly(first);
  }

  private Lease issue() {
    calls++;
    whileIssuing.run();
    return new Lease(Map.of(), clock.instant().plus(Duration.ofHours(1)));
  }
}
