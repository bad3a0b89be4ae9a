package io.github.sparkrsd.it.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Checks the contents of the published artifacts. */
class PackagingIT {
  private static final Path JAR = Project.getConnectorJar();
  private static final String SHADED = "io/github/sparkrsd/shaded/";

  @Test
  void theJarIsUnder15Megabytes() throws IOException {
    assertThat(Files.size(JAR)).isLessThan(15_000_000);
  }

  @Test
  void everyClassIsUnderOurPackage() throws IOException {
    assertThat(listEntries(JAR, ".*\\.class"))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("io/github/sparkrsd/"));
  }

  @Test
  void registersOnlyTheDataSourceService() throws IOException {
    assertThat(listEntries(JAR, "META-INF/services/(?!io\\.github\\.sparkrsd\\.).+"))
        .containsExactly("META-INF/services/org.apache.spark.sql.sources.DataSourceRegister");
  }

  @Test
  void theNoticeNamesEveryBundledLibrary() throws IOException {
    List<String> listed =
        readEntry("META-INF/NOTICE")
            .lines()
            .map(line -> line.strip().split(" {2,}", -1))
            .filter(columns -> columns.length == 3)
            .map(columns -> SHADED + columns[1].replace('.', '/') + "/")
            .toList();

    assertThat(listEntries(JAR, SHADED + ".*\\.class"))
        .isNotEmpty()
        .filteredOn(name -> listed.stream().noneMatch(name::startsWith))
        .as("classes of libraries that NOTICE omits")
        .isEmpty();
  }

  @Test
  void theLibrariesKeepTheirOwnNotices() throws IOException {
    assertThat(readEntry("META-INF/NOTICE")).contains("Jackson JSON processor");
    assertThat(readEntry("META-INF/LICENSE")).contains("Apache License", "This copy of Stax2 API");
    assertThat(readEntry(SHADED + "okhttp3/internal/publicsuffix/NOTICE")).contains("Mozilla");
  }

  @Test
  void thePomHasNoParentOrDependencies() {
    assertThat(JAR.resolveSibling("spark-rsd.pom"))
        .content(UTF_8)
        .contains("<artifactId>spark-rsd</artifactId>")
        .doesNotContain("<parent>", "<dependency>");
  }

  @Test
  @DisabledIfSystemProperty(named = "maven.javadoc.skip", matches = "true")
  void sourcesAndJavadocAreBuilt() throws IOException {
    assertThat(listEntries(JAR.resolveSibling("spark-rsd-sources.jar"), ".*/RsdCatalog.java"))
        .hasSize(1);
    assertThat(
            listEntries(
                JAR.resolveSibling("spark-rsd-javadoc.jar"), "io/github/sparkrsd/RsdCatalog.html"))
        .hasSize(1);
  }

  private static List<String> listEntries(Path jar, String pattern) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).filter(name -> name.matches(pattern)).toList();
    }
  }

  private static String readEntry(String entry) throws IOException {
    try (ZipFile zip = new ZipFile(JAR.toFile())) {
      return new String(zip.getInputStream(zip.getEntry(entry)).readAllBytes(), UTF_8);
    }
  }
}
