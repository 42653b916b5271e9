package dev.trifold.delta.log;

import com.fasterxml.jackson.core.JsonParser;
import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.LogJson;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The adds and removes of a JSON log file. */
final class JsonActions implements Cursor<FileAction> {
  private final StoredFile file;
  private final InputStream in;
  private final Detail detail;
  private @Nullable JsonParser parser;

  JsonActions(StoredFile file, InputStream in, Detail detail) {
    this.file = file;
    this.in = in;
    this.detail = detail;
  }

  @Override
  public Optional<FileAction> next() {
    try {
      boolean first = parser == null;
      if (parser == null) {
        parser = LogJson.FACTORY.createParser(in);
      }
      for (; parser.nextToken() != null; first = false) {
        FileAction action = FileAction.parse(parser, detail);
        if (action != null) {
          return Optional.of(action);
        }
      }
      if (first) {
        throw LogErrors.empty(file.name());
      }
      return Optional.empty();
    } catch (IOException e) {
      throw LogErrors.inFile(file.location(), e);
    }
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      // Nothing is lost with a stream that was only read.
    }
  }
}
