<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>conformance-tests</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>conformance-packaging</artifactId>
  <description>The archive, the launcher and the README's commands, as a user runs them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>trifold-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For its readers of JSON and YAML. -->
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>trifold-config</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Only so that the archive is built first. -->
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>daemon</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <trifold.version>${project.version}</trifold.version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
