package io.github.sparkrsd.runtime.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.config.SecretReferences;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.execution.plan.ScanFixture;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableResolverTest {
  private static final String PETS =
      Rsd.ofColumns("id:integer").withAttribute("URI", "[_connection.Shop]/pets").toText();

  @TempDir Path directory;

  @Test
  void directoryHasTablePerFileEvenIfOneIsInvalid() throws IOException {
    Files.writeString(directory.resolve("Pets.RSD"), PETS);
    Files.writeString(directory.resolve("broken.rsd"), "<api:script><api:cal/>");
    Files.writeString(directory.resolve("sys_indexes.rsd"), PETS);
    Files.writeString(directory.resolve("notes.txt"), "");
    assertThat(listTableNames("Location", directory.toString())).containsExactly("broken", "Pets");
    assertThat(openTable("path", directory.toString(), "table", "pets").name()).isEqualTo("Pets");
    assertThatThrownBy(() -> openTable("path", directory.toString(), "table", "broken"))
        .hasMessageContaining("broken.rsd:1");
    assertThatThrownBy(() -> openTable("path", directory.toString(), "table", "pest"))
        .hasMessageContaining("nearest known name is 'Pets'");
    assertThatThrownBy(() -> openTable("path", directory.toString()))
        .hasMessageContainingAll("option table", "Pets");
    assertThatThrownBy(() -> openTable("path", directory + "/Pest.rsd"))
        .hasMessageContainingAll("no readable file", "Pets.RSD");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      uri      | shop.example/t?api_key=S3CRET                | shop.example/t?api_key=***
      uri      | me:S3CRET@shop.example:8080/t                | shop.example:8080/t
      uri      | localhost/v6/S3CRETab12/latest               | localhost/v6/***/latest
      uri      | /t?k=S3CRET                                  | /t?k=***
      uri      | jdbc:rest:User=ada;Password=S3CRET           | Password=***
      uri      | <api:set attr="k" value="S3CRET"/>           | (text of 34 characters)
      path     | shop.example/t?k=S3CRET                      | shop.example/t?k=***
      path     | <api:set attr="k" value="S3CRET"/>           | option script
      Location | <api:set attr="k" value="S3CRET"/>           | option script
      Profile  | <api:set attr="k" value="S3CRET"/>           | option script
      """)
  void valueThatIsNotAPathIsMasked(String option, String value, String expected) {
    assertThatThrownBy(() -> openTable(option, value))
        .hasMessageContaining(expected)
        .hasMessageNotContaining("S3CRET");
  }

  @Test
  void generatedFileOmitsAUriFromASecretReference() throws IOException {
    Path data = Files.writeString(directory.resolve("confidential.json"), "[{\"id\": 1}]");
    Path location = directory.resolve("generated");
    SecretReferences.Store store =
        new SecretReferences.Store() {
          @Override
          public InputStream openFile(String path) throws IOException {
            throw new NoSuchFileException(path);
          }

          @Override
          public String getCredential(String alias) {
            return data.toString();
          }
        };
    Settings settings =
        Settings.of(
            Map.of(
                "uri",
                "{{credential:a}}",
                "Location",
                location.toString(),
                "GenerateSchemaFiles",
                "OnUse"),
            store);
    Supplier<RuntimeServices> failingServices =
        () -> {
          throw new AssertionError("A file needs no host.");
        };

    for (int read = 0; read < 2; read++) {
      assertThat(TableResolver.openTable(settings, failingServices, new LocalFiles()).name())
          .isEqualTo("data");
    }
    assertThat(location.resolve("data.rsd"))
        .content()
        .contains("[_connection.uri]")
        .doesNotContain("confidential");
  }

  @Test
  void readsDataFilesButNotScriptsInSubdirectories() throws IOException {
    Files.createDirectories(directory.resolve("data/2024"));
    Files.writeString(directory.resolve("data/a.json"), "[{\"id\":1}]");
    Files.writeString(directory.resolve("data/2024/a.json"), "[{\"id\":2}]");
    Files.writeString(directory.resolve("pets.rsd"), PETS);
    Files.writeString(Files.createDirectory(directory.resolve("old")).resolve("cats.rsd"), PETS);

    assertThat(new ScanFixture(openTable("uri", directory + "/data")).withColumns("id").readRows())
        .containsExactly("2", "1");
    assertThat(listTableNames("Location", directory.toString())).containsExactly("pets");
  }

  @Test
  void resolvesIncludesRelativeToScript() throws IOException {
    Files.writeString(
        Files.createDirectory(directory.resolve("lib")).resolve("base.rsb"),
        "<api:set attr='a' value='1'/>");
    Files.writeString(
        directory.resolve("t.rsd"),
        PETS.replaceFirst("<api:set ", "<api:include file='lib/base.rsb'/>$0"));
    assertThat(openTable("path", directory + "/t.rsd").script().getSource().includes())
        .containsOnlyKeys("lib/base.rsb");
  }

  @Test
  void aProfileSuppliesDefaults() throws IOException {
    String manifest =
        "\uFEFFManifest-Version: 1.0\r\nConnectiondefaults: Timeout=5;Shop=west;PreferredDateFormats='UNI\r\n X;dd.MM.yyyy'";
    Path profile = directory.resolve("shop.apip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(profile))) {
      for (Map.Entry<String, String> entry :
          Map.of("Pets.rsd", PETS, "sys_indexes.rsd", "", "META-INF/MANIFEST.MF", manifest)
              .entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(StandardCharsets.UTF_8));
      }
    }
    assertThat(listTableNames("Profile", profile.toString())).containsExactly("Pets");
    assertThat(
            openTable("path", profile.toString(), "ProfileSettings", "Shop=east")
                .settings()
                .asMap())
        .containsEntry("Shop", "east")
        .containsEntry("Timeout", "5")
        .containsEntry("PreferredDateFormats", "UNIX;dd.MM.yyyy");
    String zipped = Files.readString(profile, StandardCharsets.ISO_8859_1);
    Files.writeString(
        profile, zipped.substring(0, zipped.lastIndexOf("PK\3\4")), StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> listTableNames("Profile", profile.toString()))
        .hasMessageContaining("truncated");
    Files.writeString(profile, "not a ZIP");
    assertThatThrownBy(() -> listTableNames("Profile", profile.toString()))
        .hasMessageContaining("not a profile");
  }

  @Test
  void rejectsInvalidBytesInAProfileManifest() throws IOException {
    Path profile = directory.resolve("shop.apip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(profile))) {
      zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      zip.write("ConnectionDefaults: Shop=café\n".getBytes(StandardCharsets.ISO_8859_1));
    }

    assertThatThrownBy(() -> listTableNames("Profile", profile.toString()))
        .hasMessageContainingAll("MANIFEST.MF", "Line 1 is not valid UTF-8");
  }

  @Test
  void generatesFilesOnRequestAndPrefersThem() throws IOException {
    Path data =
        Files.writeString(
            directory.resolve("shop [1].json"),
            "{\"orders\":[{\"no\":1,\"lines\":[{\"a<\\\"b\":1}]}]}");
    Path schemas = directory.resolve("schemas");
    Settings settings =
        createSettings(
            "uri",
            data.toString(),
            "Location",
            schemas.toString(),
            "DataModel",
            "Relational",
            "table",
            "LINES");
    TableResolver.openTable(
        settings.withOption("GenerateSchemaFiles", "OnCreate"),
        TableResolverTest::failOnServiceAccess,
        new LocalFiles());
    assertThat(schemas).doesNotExist();
    ResolvedTable lines =
        TableResolver.createTable(
            settings.withOption("GenerateSchemaFiles", "OnCreate"),
            TableResolverTest::failOnServiceAccess,
            new LocalFiles());
    assertThat(lines.script().getInfo().getColumns())
        .map(Column::name)
        .containsExactly("_id", "orders_id", "a<\"b");
    assertThat(schemas.toFile().list()).containsExactly("lines.rsd");
    Files.writeString(schemas.resolve("lines.rsd"), PETS);
    assertThat(
            TableResolver.listTableNames(
                settings.withOption("GenerateSchemaFiles", "OnStart"),
                TableResolverTest::failOnServiceAccess,
                new LocalFiles()))
        .containsExactly("lines", "orders");
    assertThat(schemas.toFile().list()).containsExactlyInAnyOrder("lines.rsd", "orders.rsd");
    assertThat(
            TableResolver.openTable(
                    settings, TableResolverTest::failOnServiceAccess, new LocalFiles())
                .script()
                .getSource()
                .text())
        .isEqualTo(PETS);
  }

  @Test
  void rejectsFileGeneratedFromDifferentUri() throws IOException {
    Function<Path, ResolvedTable> discover =
        data ->
            openTable(
                "uri",
                data.toString(),
                "Location",
                directory + "/schemas",
                "GenerateSchemaFiles",
                "OnUse");
    Path first = Files.writeString(directory.resolve("a--1.json"), "{\"data\":[{\"id\":1}]}");
    assertThat(discover.apply(first).name())
        .isEqualTo(discover.apply(first).name())
        .isEqualTo("data");
    assertThatThrownBy(() -> discover.apply(Files.copy(first, directory.resolve("b.json"))))
        .hasMessageContaining("a different URI");
  }

  @Test
  void csvDirectoryHasTablePerFile() throws IOException {
    Files.writeString(directory.resolve("a.csv"), "x,y\n1,2\n");
    Files.writeString(directory.resolve("b.csv"), "x,z\n1,2\n");
    assertThat(listTableNames("uri", directory.toString())).containsExactly("a", "b");
    assertThat(openTable("uri", directory.toString(), "table", "B").script().getInfo().getColumns())
        .map(Column::name)
        .containsExactly("x", "z");
    assertThat(openTable("uri", directory.toString()).script().getInfo().getColumns())
        .map(Column::name)
        .containsExactly("x", "y", "z");
  }

  @Test
  void warnsAboutUnusedOptions() {
    ResolvedTable table =
        openTable(
            "script",
            PETS,
            "Shop",
            "s",
            "max retrys",
            "1",
            "Method",
            "POST",
            "connectionString",
            "Logfile=C:\\x.log;RTK=secret");
    assertThat(OptionWarnings.findWarnings(table.settings(), table.script()))
        .containsExactly(
            "Option 'max retrys' is not used. The nearest known name is 'maxRetries'.",
            "These CData properties do not apply and are ignored: Logfile, RTK.");
  }

  @Test
  void warnsAboutMistypedInput() {
    String script =
        Rsd.ofColumns("id:integer")
            .withInput("kind", "string", "cat")
            .withAttribute("URI", "http://h/[_input.kind]/[_input.age]")
            .toText();
    ResolvedTable table =
        openTable("script", script, "input.knid", "dog", "input.AGE", "2", "kind", "dog");

    assertThat(OptionWarnings.findWarnings(table.settings(), table.script()))
        .containsExactly(
            "Option 'input.knid' is not used. The nearest known name is 'input.kind'.",
            "Option 'kind' is not used. The nearest known name is 'input.kind'.");
  }

  @Test
  void rejectsLocationThatIsNotADirectory() throws IOException {
    Path file = Files.writeString(directory.resolve("pets.rsd"), PETS);

    for (Path location : List.of(file, directory.resolve("missing"))) {
      assertThatThrownBy(() -> listTableNames("Location", location.toString()))
          .hasMessageContainingAll(location.toString(), "is not a directory");
    }
  }

  private static RuntimeServices failOnServiceAccess() {
    throw new AssertionError("Nothing may be sent.");
  }

  private static ResolvedTable openTable(String... options) {
    return TableResolver.openTable(
        createSettings(options), TableResolverTest::failOnServiceAccess, new LocalFiles());
  }

  private static List<String> listTableNames(String... options) {
    return TableResolver.listTableNames(
        createSettings(options), TableResolverTest::failOnServiceAccess, new LocalFiles());
  }

  private static Settings createSettings(String... options) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      map.put(options[i], options[i + 1]);
    }
    return Settings.of(map);
  }
}
