package dev.trifold.cli.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.Text;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.event.KeyValuePair;

/** Lays out an event so that no text in it can pass for another event. */
final class LineLayout extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final boolean json;
  private final boolean verbose;

  LineLayout(boolean json, boolean verbose) {
    this.json = json;
    this.verbose = verbose;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    return (json ? asJson(event) : asText(event)) + "\n";
  }

  private String asText(ILoggingEvent event) {
    String line =
        TIME.format(event.getInstant())
            + " "
            + event.getLevel()
            + " "
            + Text.oneLine(String.valueOf(event.getFormattedMessage()));
    return line
        + stackTrace(event).stream()
            .flatMap(String::lines)
            .map(frame -> "\n    " + Text.oneLine(frame.strip()))
            .collect(Collectors.joining());
  }

  private String asJson(ILoggingEvent event) {
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", TIME.format(event.getInstant()))
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("message", event.getFormattedMessage());
    if (event.getKeyValuePairs() != null) {
      for (KeyValuePair pair : event.getKeyValuePairs()) {
        if (pair.value instanceof Long number) {
          line.put(pair.key, number);
        } else {
          line.put(pair.key, String.valueOf(pair.value));
        }
      }
    }
    stackTrace(event).ifPresent(trace -> line.put("stack_trace", trace));
    return line.toString();
  }

  private Optional<String> stackTrace(ILoggingEvent event) {
    IThrowableProxy thrown = event.getThrowableProxy();
    boolean ourBug =
        event.getLevel().equals(Level.ERROR) && event.getLoggerName().startsWith("dev.trifold");
    return thrown != null && (verbose || ourBug)
        ? Optional.of(ThrowableProxyUtil.asString(thrown))
        : Optional.empty();
  }
}
