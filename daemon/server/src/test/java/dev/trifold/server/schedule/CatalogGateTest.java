package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.TargetPlace;
import dev.trifold.storage.Location;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogGateTest {
  private int calls;

  @ParameterizedTest
  @CsvSource({"TRANSIENT, 1", "FAILED, 1", "CONFLICT, 2"})
  void aCatalogThatFailedIsLeftToRetriesUnlessItWasOnlyOvertaken(Kind kind, int expectedCalls) {
    var error = new TrifoldException(kind, ErrorCode.CATALOG_ERROR, "No.", "");
    var gate = new CatalogGate(failingWith(error));

    assertThatThrownBy(() -> gate.publish(null)).isSameAs(error);
    assertThatThrownBy(() -> gate.publish(null)).isSameAs(error);

    assertThat(calls).isEqualTo(expectedCalls);
  }

  private Publisher failingWith(TrifoldException error) {
    return new Publisher() {
      @Override
      public String address() {
        return "failing";
      }

      @Override
      public String entryName(Location table, String target) {
        return table.name();
      }

      @Override
      public void publish(Publication publication) {
        calls++;
        throw error;
      }

      @Override
      public void inspect(Publication publication) {}

      @Override
      public Optional<String> unpublish(TargetPlace place, String target) {
        return Optional.empty();
      }
    };
  }
}
