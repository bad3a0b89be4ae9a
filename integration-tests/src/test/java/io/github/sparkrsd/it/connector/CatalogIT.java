package io.github.sparkrsd.it.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.spark.sql.catalog.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogIT extends SparkTestBase {
  private void configureCatalog(String... settings) {
    spark.conf().set("spark.sql.catalog.shop", "io.github.sparkrsd.RsdCatalog");
    spark.conf().set("spark.sql.catalog.shop.location", directory.toString());
    for (int i = 0; i < settings.length; i += 2) {
      spark.conf().set("spark.sql.catalog.shop." + settings[i], settings[i + 1]);
    }
  }

  private List<String> listTables() {
    return collectRows(spark.sql("SHOW TABLES IN shop").select("tableName"));
  }

  @Test
  @Tag(SMOKE)
  void listsEachFileAsATableDespiteAnInvalidFile() throws IOException {
    Shop.servePosts(api, 2)
        .withInfo("<attr name=\"name\" other:xPath=\"name\" desc=\"The title\"/>")
        .writeTo(directory.resolve("Posts.rsd"));
    Shop.serveComments(api).writeTo(directory.resolve("comments.rsd"));
    Files.writeString(directory.resolve("broken.rsd"), "<api:script><api:cal/></api:script>");
    configureCatalog("CustomHeaders", "X-Shop: north");

    assertThat(listTables()).containsExactly("Posts", "broken", "comments");
    assertThat(runSql("DESCRIBE shop.posts"))
        .containsExactly("id|bigint|null", "name|string|The title");
    assertThat(api.getRequests()).isEmpty();
    assertThat(collectRows(spark.read().option("input.post", "1").table("shop.comments")))
        .containsExactly("10|1");
    assertThat(api.getRequests().get(0).getHeader("X-Shop")).isEqualTo("north");
    assertThatThrownBy(() -> runSql("SELECT * FROM shop.broken"))
        .hasMessageContaining("broken.rsd:1");
    assertThatThrownBy(() -> runSql("SELECT * FROM shop.none"))
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    assertThatThrownBy(() -> runSql("DROP TABLE shop.posts")).hasMessageContaining("read-only");
  }

  @Test
  void aCachedTableIsUsedUntilItsFileChanges() {
    Rsd posts = Shop.servePosts(api, 1);
    posts.writeTo(directory.resolve("posts.rsd"));
    configureCatalog();
    spark.sql("USE shop");
    spark.sql("CACHE TABLE posts");
    try {
      assertThat(runSql("SELECT * FROM posts")).containsExactly("1");
      assertThat(api.getRequests()).hasSize(1);
      posts
          .withInfo("<attr name=\"name\" other:xPath=\"name\"/>")
          .writeTo(directory.resolve("posts.rsd"));
      assertThat(runSql("SELECT * FROM posts")).containsExactly("1|row 1");
    } finally {
      spark.catalog().clearCache();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Never, '', ''",
    "OnStart, orders.rsd, orders.rsd",
    "OnUse, '', orders.rsd",
    "OnCreate, '', ''"
  })
  void savesDiscoveredTablesPerGenerateSchemaFiles(
      String generationMode, String afterListing, String afterReading) {
    api.onPath("/shop", Response.ofJson("{\"orders\": [{\"no\": 7}]}"));
    configureCatalog("uri", api.getUrl("/shop"), "GenerateSchemaFiles", generationMode);

    assertThat(listTables()).containsExactly("orders");
    assertThat(String.join(" ", directory.toFile().list())).isEqualTo(afterListing);
    assertThat(runSql("SELECT no FROM shop.orders")).containsExactly("7");
    assertThat(String.join(" ", directory.toFile().list())).isEqualTo(afterReading);
    if (generationMode.equals("OnCreate")) {
      spark.sql("CREATE TABLE shop.orders USING rsd");
      assertThat(directory.resolve("orders.rsd")).exists();
    }
  }

  @Test
  void theTablesAreInTheNamespaceApi() throws Exception {
    Shop.servePosts(api, 1).writeTo(directory.resolve("posts.rsd"));
    configureCatalog();
    assertThat(spark.catalog().listTables("shop").count()).isOne();
    spark.sql("USE shop");

    assertThat(runSql("SHOW NAMESPACES")).containsExactly("api");
    assertThat(spark.catalog().listTables().collectAsList())
        .extracting(Table::name)
        .containsExactly("posts");
    assertThat(runSql("SELECT * FROM shop.api.posts")).containsExactly("1");
    assertThatThrownBy(() -> runSql("SELECT * FROM shop.other.posts"))
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void singleFileResolvesOnlyByItsName() {
    configureCatalog(
        "path", Shop.servePosts(api, 1).writeTo(directory.resolve("posts.rsd")).toString());

    assertThat(runSql("SELECT * FROM shop.posts")).containsExactly("1");
    assertThatThrownBy(() -> runSql("SELECT * FROM shop.users"))
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }
}
