package dev.trifold.iceberg.source;

import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;

/** A data file, with those of its delete files that are to be applied. */
record FileDeletes(FileScanTask task, List<DeleteFile> deletes) {}
