/**
 * Decides when each table is polled and each target is synced. Read it in this order:
 *
 * <ol>
 *   <li>{@code TableRunner} polls one table, as its {@code PollPlan} says, and tells its targets.
 *   <li>{@code TargetRunner} merges the {@code Trigger}s of one target into one sync at a time, and
 *       keeps what it learns in {@code TargetState}.
 *   <li>{@code Workers} runs both in five pools. A sync that outgrows its pool starts again in the
 *       next.
 *   <li>{@code StoreHealth} tells the pools which stores hang, and {@code HeapGuard} stops a sync
 *       that fills the heap.
 * </ol>
 */
@NullMarked
package dev.trifold.server.schedule;

import org.jspecify.annotations.NullMarked;
