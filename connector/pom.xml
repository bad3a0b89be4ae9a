<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.sparkrsd</groupId>
    <artifactId>spark-rsd-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-rsd</artifactId>
  <description>A Spark data source that runs RSD files as parallel tables.</description>

  <dependencyManagement>
    <dependencies>
      <!-- Bundle our Jackson, not the older one that Spark brings. -->
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>${jackson.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.github.sparkrsd</groupId>
      <artifactId>rsd-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark3.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.sparkrsd</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>spark-rsd</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the jar that the first one shaded. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <artifactSet>
            <excludes>
              <exclude>org.jetbrains:annotations</exclude>
            </excludes>
          </artifactSet>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>module-info.class</exclude>
                <exclude>META-INF/MANIFEST.MF</exclude>
                <exclude>META-INF/versions/**</exclude>
                <exclude>META-INF/maven/**</exclude>
                <exclude>META-INF/proguard/**</exclude>
                <!-- These would make our XML parser the default of Spark's whole JVM. -->
                <exclude>META-INF/services/javax.xml.*</exclude>
                <exclude>META-INF/*.kotlin_module</exclude>
                <exclude>**/*.kotlin_builtins</exclude>
              </excludes>
            </filter>
          </filters>
          <relocations>
            <relocation>
              <pattern>com.fasterxml.</pattern>
              <shadedPattern>io.github.sparkrsd.shaded.com.fasterxml.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.codehaus.stax2.</pattern>
              <shadedPattern>io.github.sparkrsd.shaded.org.codehaus.stax2.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>okhttp3.</pattern>
              <shadedPattern>io.github.sparkrsd.shaded.okhttp3.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>okio.</pattern>
              <shadedPattern>io.github.sparkrsd.shaded.okio.</shadedPattern>
            </relocation>
            <relocation>
              <pattern>kotlin.</pattern>
              <shadedPattern>io.github.sparkrsd.shaded.kotlin.</shadedPattern>
            </relocation>
          </relocations>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
          </transformers>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
