/** Hears of Delta commits through an SQS queue. */
@NullMarked
package dev.trifold.server.sqs;

import org.jspecify.annotations.NullMarked;
