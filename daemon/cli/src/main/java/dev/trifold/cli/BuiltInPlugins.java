package dev.trifold.cli;

import dev.trifold.catalog.glue.GlueProvider;
import dev.trifold.catalog.hive.MetastoreProvider;
import dev.trifold.catalog.rest.RestProvider;
import dev.trifold.catalog.unity.UnityProvider;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Environment;
import dev.trifold.store.azure.AzureProvider;
import dev.trifold.store.gcs.GcsProvider;
import dev.trifold.store.hdfs.HdfsProvider;
import dev.trifold.store.s3.S3Provider;
import java.util.List;

/**
 * The stores and catalogs of the commands. They are listed, since a search of the class path would
 * open every jar of the archive at each start.
 */
public final class BuiltInPlugins {
  public static final Plugins ALL =
      Plugins.of(
          List.of(
              new AzureProvider.Factory(),
              new GcsProvider.Factory(),
              new HdfsProvider.Factory(),
              new S3Provider.Factory(),
              new GlueProvider.Factory(),
              new MetastoreProvider.Factory(),
              new RestProvider.Factory(),
              new UnityProvider.Factory()),
          Environment.ofProcess());

  private BuiltInPlugins() {}
}
