<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>trifold-daemon-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>trifold-iceberg-rest</artifactId>
  <description>Publishes to another program's Iceberg REST catalog.</description>

  <dependencies>
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>trifold-plugin-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-core</artifactId>
      <version>${iceberg.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.httpcomponents.client5</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.httpcomponents.core5</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Only for SigV4. The modules of S3 and Glue bring it. -->
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>trifold-aws</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <!-- Iceberg builds its URLs with this. -->
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <version>5.4.3</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
