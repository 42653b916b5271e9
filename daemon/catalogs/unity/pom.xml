<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>trifold-daemon-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>trifold-unity</artifactId>
  <description>Finds Delta tables in Unity Catalog, and asks it for their commits.</description>

  <dependencies>
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>trifold-plugin-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>trifold-delta-source</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
