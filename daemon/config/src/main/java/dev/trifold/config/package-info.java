/** Reads the YAML file into settings, and says what is wrong with it by file and line. */
@NullMarked
package dev.trifold.config;

import org.jspecify.annotations.NullMarked;
