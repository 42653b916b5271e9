package dev.trifold.cli.logging;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.util.DefaultJoranConfigurator;
import ch.qos.logback.core.spi.ContextAwareBase;

/**
 * Logback's set-up for a program that has our jars on its class path and no set-up of its own.
 * Logback's own default prints every library's debug lines, with request headers and column values.
 */
public final class QuietDefaults extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    var fromFile = new DefaultJoranConfigurator();
    fromFile.setContext(loggers);
    if (fromFile.configure(loggers) != ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY) {
      Logging.configure(loggers, false, false, false);
    }
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }
}
