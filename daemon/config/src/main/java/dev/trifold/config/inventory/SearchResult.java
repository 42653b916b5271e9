package dev.trifold.config.inventory;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Set;

/**
 * What a search of one origin found.
 *
 * @param errors if there is any, tables may be missing, so none counts as dropped
 * @param folders how many folders it opened that held no table of ours. The next search opens them
 *     again.
 */
public record SearchResult(Set<Location> tables, List<TrifoldException> errors, int folders) {
  SearchResult(Set<Location> tables, List<TrifoldException> errors) {
    this(tables, errors, 0);
  }
}
