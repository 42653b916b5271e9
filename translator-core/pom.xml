<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>trifold-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>trifold-core-parent</artifactId>
  <description>What every source and target builds on.</description>
  <packaging>pom</packaging>

  <modules>
    <module>engine</module>
    <module>parquet</module>
  </modules>
</project>
