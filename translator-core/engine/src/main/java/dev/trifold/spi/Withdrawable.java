package dev.trifold.spi;

import java.util.Optional;

/** A target that can give its readers an error in place of old rows. Any that engines read must. */
public interface Withdrawable {
  /**
   * Makes readers of the current rows throw, with the cause's code, or with none lets them read
   * again. Commits leave this as it is, unless they repair the target. The base may be damaged, and
   * must be read again afterwards.
   */
  void withdraw(Optional<String> code);
}
