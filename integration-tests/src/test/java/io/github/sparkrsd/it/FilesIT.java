package io.github.sparkrsd.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FilesIT extends SparkTestBase {
  @Test
  @Tag(SMOKE)
  void aGlobOfXmlFilesIsSplitOverTasks() throws IOException {
    for (int i = 1; i <= 4; i++) {
      Files.writeString(
          directory.resolve("part " + i + ".xml"), "<r><row id='" + i + "'/><total>4</total></r>");
    }
    Dataset<Row> table =
        loadScript(
            Rsd.ofColumns("id:integer:@id", "total:integer:/r/total")
                .withAttribute("URI", directory + "/part*.xml")
                .withAttribute("XPath", "/r/row")
                .withGetBlock("<api:push op='xmlproviderGet'/>"));

    assertThat(collectRows(table)).containsExactly("1|4", "2|4", "3|4", "4|4");
    assertThat(table.rdd().getNumPartitions()).isGreaterThan(1);
  }

  @Test
  @Tag(SMOKE)
  void readsADirectoryOfMixedCsvDialectsAsOneTable() throws IOException {
    Files.writeString(directory.resolve("a.csv"), "id,name\n1,é\n");
    Files.writeString(
        directory.resolve("b.csv"), "Pets\r\nName;Id\r\nø;2\r\n", StandardCharsets.UTF_16);
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(directory.resolve("c.csv.gz")))) {
      out.write("id\tname\n3\tc\n".getBytes(StandardCharsets.UTF_8));
    }
    Files.writeString(directory.resolve("_SUCCESS"), "done");

    Dataset<Row> table = createReader("uri", directory.toUri().toString()).load();

    assertThat(table.columns()).containsExactly("id", "name");
    assertThat(collectRows(table)).containsExactly("1|é", "2|ø", "3|c");
  }

  @Test
  void relationalKeysAreConsistentAcrossFiles() throws IOException {
    for (int i = 1; i <= 2; i++) {
      Files.writeString(
          directory.resolve(i + ".json"), "{\"a\":[{\"n\":%d,\"b\":[{\"m\":%1$d}]}]}".formatted(i));
    }
    for (String table : new String[] {"a", "b"}) {
      createReader("uri", directory.toString(), "DataModel", "Relational", "table", table)
          .load()
          .createOrReplaceTempView(table);
    }

    assertThat(runSql("SELECT n, m FROM a JOIN b ON a._id = b.a_id")).containsExactly("1|1", "2|2");
  }

  @Test
  void errorNamesATruncatedFile() throws IOException {
    Path truncatedFile = Files.writeString(directory.resolve("cut.json"), "[{\"id\":1},\n{\"id\"");

    assertThatThrownBy(
            () ->
                collectRows(
                    loadScript(
                        Rsd.ofColumns("id:integer")
                            .withAttribute("URI", truncatedFile.toString()))))
        .hasMessageContainingAll("cut.json", "cut short at line 2");
  }
}
