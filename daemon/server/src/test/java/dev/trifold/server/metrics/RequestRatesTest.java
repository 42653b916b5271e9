package dev.trifold.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.server.metrics.RequestRates.Kind;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.testing.FakeClock;
import org.junit.jupiter.api.Test;

class RequestRatesTest {
  private final FakeClock clock = new FakeClock();
  private final RequestRates rates = new RequestRates(clock);

  @Test
  void aYoungDaemonsRateGoesByItsAge() {
    callEachSecond(60, Call.READ, Call.STAT, Call.CREATE);

    assertThat(rates.perHour(Kind.GET)).isEqualTo(7200);
    assertThat(rates.perHour(Kind.PUT)).isEqualTo(3600);
    assertThat(rates.perHour(Kind.LIST)).isZero();
  }

  @Test
  void callsAreForgottenAfterTenMinutes() {
    callEachSecond(60, Call.WRITE);
    callEachSecond(900, Call.LIST);

    assertThat(rates.perHour(Kind.PUT)).isZero();
    assertThat(rates.perHour(Kind.LIST)).isEqualTo(3600);
  }

  private void callEachSecond(int seconds, Call... calls) {
    for (int i = 0; i < seconds; i++) {
      for (Call call : calls) {
        rates.count(call);
      }
      clock.set(clock.instant().plusSeconds(1));
    }
  }
}
