/** Reads a YAML file into values that know their line. */
@NullMarked
package dev.trifold.config.yaml;

import org.jspecify.annotations.NullMarked;
