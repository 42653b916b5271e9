package dev.trifold.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Configures Logback in code, which starts faster than its XML. */
public final class Logging {
  private Logging() {}

  /**
   * Replaces the logging set-up of this process. Libraries never log below a warning, since at
   * finer levels they print request headers and client properties.
   *
   * @param verbose adds our debug lines, and stack traces
   * @param daemon adds a line for each sync and each change of the set of tables
   */
  public static void configure(boolean verbose, boolean daemon, boolean json) {
    if (LoggerFactory.getILoggerFactory() instanceof LoggerContext context) {
      context.reset();
      configure(context, verbose, daemon, json);
    }
  }

  static void configure(LoggerContext context, boolean verbose, boolean daemon, boolean json) {
    var layout = new LineLayout(json, verbose);
    layout.setContext(context);
    layout.start();
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setContext(context);
    encoder.setCharset(UTF_8);
    encoder.setLayout(layout);
    encoder.start();
    var console = new ConsoleAppender<ILoggingEvent>();
    console.setContext(context);
    console.setTarget("System.err");
    console.setEncoder(encoder);
    console.start();

    var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.addAppender(console);
    root.setLevel(verbose ? Level.WARN : Level.ERROR);
    // These log each failure, which also comes to us as an error, and may repeat a signed URL.
    context.getLogger("com.azure").setLevel(Level.OFF);
    context.getLogger("com.microsoft.aad").setLevel(Level.OFF);
    context.getLogger("reactor").setLevel(Level.OFF);
    Level quiet = daemon ? Level.INFO : Level.WARN;
    context.getLogger("dev.trifold").setLevel(verbose ? Level.DEBUG : quiet);
  }
}
