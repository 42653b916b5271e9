package dev.trifold.toys;

import dev.trifold.spi.SourceContract;
import dev.trifold.spi.SourceProvider;
import dev.trifold.storage.Location;
import java.util.List;

class ToySourceContractTest extends SourceContract {
  private ToyDiary diary;

  @Override
  protected SourceProvider provider() {
    return new ToySource.Provider();
  }

  @Override
  protected void create() {
    diary = new ToyDiary(storage, table);
  }

  @Override
  protected List<Location> append(int files) {
    return diary.append(files);
  }

  @Override
  protected void remove(Location file) {
    diary.remove(file);
  }
}
