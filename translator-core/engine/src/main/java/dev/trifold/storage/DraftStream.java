package dev.trifold.storage;

import dev.trifold.error.TrifoldException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Writes to a local file, which closing it leaves open. The kernel copies ranges of local files.
 */
final class DraftStream extends SplicingStream {
  private final FileChannel channel;
  private final OutputStream buffered;
  private final Ranges ranges;

  DraftStream(FileChannel channel, Ranges ranges) {
    this.channel = channel;
    this.buffered = new BufferedOutputStream(Channels.newOutputStream(channel));
    this.ranges = ranges;
  }

  @Override
  public void copy(Location file, long offset, long length) throws IOException {
    if (!file.isLocal()) {
      copyThrough(ranges, file, offset, length);
      return;
    }
    flush();
    try (FileChannel from = FileChannel.open(Path.of(file.path()))) {
      for (long done = 0; done < length; ) {
        long moved = from.transferTo(offset + done, length - done, channel);
        if (moved == 0) {
          throw endsEarly(file);
        }
        done += moved;
      }
    } catch (NoSuchFileException e) {
      throw TrifoldException.notFound(file.display());
    }
  }

  @Override
  public void write(int value) throws IOException {
    buffered.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    buffered.write(bytes, offset, length);
  }

  @Override
  public void flush() throws IOException {
    buffered.flush();
  }
}
