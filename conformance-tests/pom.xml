<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>trifold-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>conformance-tests</artifactId>
  <description>Real writers, readers and servers against the built product, and the benchmarks.</description>
  <packaging>pom</packaging>

  <!-- One module for each class path: Spark, Trino and the product need different libraries. -->
  <modules>
    <module>engines/spark</module>
    <module>fixtures/aws</module>
    <module>catalogs</module>
    <module>faults</module>
    <module>stores</module>
    <module>packaging</module>
    <module>benchmark</module>
  </modules>

  <profiles>
    <!-- Spark 4 needs only the JDK, but is a second Spark to download and to run. -->
    <profile>
      <id>spark4</id>
      <modules>
        <module>engines/spark4</module>
      </modules>
    </profile>
    <!-- Hive's metastore needs only the JDK, but is a large download. -->
    <profile>
      <id>hive</id>
      <modules>
        <module>fixtures/metastore</module>
      </modules>
    </profile>
    <!-- Trino needs a JDK 25. Give it with -Dtrino.java.home. -->
    <profile>
      <id>trino</id>
      <modules>
        <module>fixtures/metastore</module>
        <module>engines/trino</module>
      </modules>
    </profile>
  </profiles>
</project>
