package dev.trifold.server.events;

import dev.trifold.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Word that a table has a new commit.
 *
 * @param spellings where the table may be, the likeliest first, since some events are ambiguous
 * @param format whose commit it is, unless the message names only the table
 */
record Notification(List<Location> spellings, OptionalLong version, Optional<String> format) {}
