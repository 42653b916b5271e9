package dev.trifold.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.slf4j.LoggerFactory;

/**
 * SIGHUP, which would otherwise end the process. Java's only way to catch it is {@code
 * sun.misc.Signal}, called by reflection because naming it draws a warning that cannot be
 * suppressed.
 */
final class HangUpSignal {
  private HangUpSignal() {}

  /** Runs the action on a new thread for each signal. Does nothing where there is no SIGHUP. */
  static void handleWith(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("HUP"),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(HangUpSignal.class).debug("SIGHUP cannot be caught here.", e);
    }
  }
}
