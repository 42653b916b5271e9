/** The engines that read the targets, and what each gets wrong though the metadata is right. */
@NullMarked
package dev.trifold.readers;

import org.jspecify.annotations.NullMarked;
