package dev.trifold.delta.log;

import com.fasterxml.jackson.core.JsonParser;
import dev.trifold.delta.action.ActionScanner;
import dev.trifold.delta.action.FileAction;
import dev.trifold.delta.action.LogErrors;
import dev.trifold.delta.action.LogJson;
import dev.trifold.model.Cursor;
import dev.trifold.model.Detail;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** The adds and removes of a JSON log file. Jackson parses the lines that the scanner leaves. */
final class JsonActions implements Cursor<FileAction> {
  private final StoredFile file;
  private final InputStream in;
  private final LineScanner lines;
  private final Detail detail;

  private final Deque<FileAction> ofLine = new ArrayDeque<>();
  private boolean hasContent;

  JsonActions(StoredFile file, InputStream in, Detail detail) {
    this.file = file;
    this.in = in;
    this.lines = new LineScanner(in, file.bytes());
    this.detail = detail;
  }

  @Override
  public Optional<FileAction> next() {
    try {
      while (ofLine.isEmpty() && lines.advance()) {
        readLine();
      }
    } catch (IOException e) {
      throw LogErrors.inFile(file.location(), e);
    }
    if (!hasContent) {
      throw LogErrors.empty(file.name());
    }
    return Optional.ofNullable(ofLine.poll());
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      // Nothing is lost with a stream that was only read.
    }
  }

  private void readLine() throws IOException {
    FileAction usual = ActionScanner.scan(lines.buffer(), lines.start(), lines.length(), detail);
    if (usual != null) {
      found(usual);
      return;
    }
    try (JsonParser parser =
        LogJson.FACTORY.createParser(lines.buffer(), lines.start(), lines.length())) {
      while (parser.nextToken() != null) {
        hasContent = true;
        FileAction action = FileAction.parse(parser, detail);
        if (action != null) {
          found(action);
        }
      }
    }
  }

  private void found(FileAction action) {
    hasContent = true;

    ofLine.add(action);
  }
}
