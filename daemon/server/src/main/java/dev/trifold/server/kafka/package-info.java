/**
 * Hears of Delta commits through Kafka, and shares the polling among the daemons of a consumer
 * group.
 */
@NullMarked
package dev.trifold.server.kafka;

import org.jspecify.annotations.NullMarked;
