package dev.trifold.delta;

import dev.trifold.spi.SourceContract;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.util.List;

class DeltaContractTest extends SourceContract {
  private TestTable delta;

  @Override
  protected SourceProvider provider() {
    return new DeltaProvider();
  }

  @Override
  protected void create() {
    delta = TestTable.create(storage, table);
  }

  @Override
  protected List<Location> append(int files) {
    return delta.append(files).stream().map(table::resolve).toList();
  }

  @Override
  protected void remove(Location file) {
    delta.remove(file.relativeTo(table).orElseThrow());
  }
}
