package dev.trifold.cli.logging;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.event.KeyValuePair;

class LineLayoutTest {
  private static final String NAME = "a\"b\n2026-01-01T00:00:00.000Z ERROR forged";

  @Test
  void aNameWithALineBreakStaysOnItsLine() {
    assertThat(new LineLayout(false, false).doLayout(event()))
        .hasLineCount(1)
        .endsWith(" WARN a\"b\\n2026-01-01T00:00:00.000Z ERROR forged is gone.\n");
  }

  @Test
  void aJsonLineHoldsTheNameAndTheStackTraceAsValues() throws IOException {
    String line = new LineLayout(true, true).doLayout(event());

    JsonNode json = new ObjectMapper().readTree(line);
    assertThat(line).hasLineCount(1);
    assertThat(json.get("table").asText()).isEqualTo(NAME);
    assertThat(json.get("stack_trace").asText()).contains("IOException: why");
  }

  private static LoggingEvent event() {
    var logger = new LoggerContext().getLogger("dev.trifold.Any");
    var event =
        new LoggingEvent(
            "", logger, Level.WARN, "{} is gone.", new IOException("why"), new Object[] {NAME});
    event.addKeyValuePair(new KeyValuePair("table", NAME));
    return event;
  }
}
