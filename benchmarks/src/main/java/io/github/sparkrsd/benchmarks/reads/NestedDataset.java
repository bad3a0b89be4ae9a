package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Parent rows with one {@code PagedDataset} of children each, and scripts that read them as {@code
 * parent} plus the child's columns.
 */
final class NestedDataset {
  private static final int MAX_PARENTS_PER_PAGE = 10_000;

  private final RowGenerator generator;
  private final PagedDataset parents;
  private final int childrenPerPage;
  private final int[] firstChildIds;

  /** Uses {@code MAX_PARENTS_PER_PAGE} as the parents' page size. */
  NestedDataset(
      RowGenerator generator, int parents, IntUnaryOperator childCount, int childrenPerPage) {
    this(generator, parents, MAX_PARENTS_PER_PAGE, childCount, childrenPerPage);
  }

  NestedDataset(
      RowGenerator generator,
      int parents,
      int parentsPerPage,
      IntUnaryOperator childCount,
      int childrenPerPage) {
    this.generator = generator;
    this.parents =
        new PagedDataset(
            new RowGenerator(RowSchema.NARROW, 0), "/parents", 0, parents, parentsPerPage);
    this.childrenPerPage = childrenPerPage;
    firstChildIds = new int[parents + 1];
    for (int parent = 0; parent < parents; parent++) {
      firstChildIds[parent + 1] = firstChildIds[parent] + childCount.applyAsInt(parent);
    }
  }

  Api startServer(Path directory, Duration latency) throws IOException {
    ResponseArchive archive = new ResponseArchive(directory);
    parents.putNumberedPages(archive);
    for (int parent = 0; parent < parents.to(); parent++) {
      getChildren(parent).putNumberedPages(archive);
    }
    return archive.startServer(PagedDataset.EMPTY_PAGE, latency);
  }

  Checksum computeChecksum() {
    List<Field> columns = generator.getColumns();
    return Checksum.of(
        IntStream.range(0, parents.to())
            .boxed()
            .flatMap(
                parent ->
                    IntStream.range(firstChildIds[parent], firstChildIds[parent + 1])
                        .mapToObj(
                            id -> {
                              List<@Nullable Object> row = generator.generateValues(id, columns);
                              row.add(0, parent);
                              return row;
                            })));
  }

  int countChildPages() {
    return IntStream.range(0, parents.to()).map(parent -> getChildren(parent).getPageCount()).sum();
  }

  /** One call for each parent, which gets the first page of its children. */
  Rsd createNestedScript(Api api) {
    return buildNestedScript(api, "?page=1");
  }

  /** The same, with the children paged by number up to their reported total. */
  Rsd createNestedPagedScript(Api api) {
    return buildNestedScript(api, "")
        .withAttribute("children.EnablePaging", true)
        .withAttribute("children.pagenumberparam", "page")
        .withAttribute("children.pagesize", childrenPerPage)
        .withAttribute("children.pagetotalpath", "/json/total");
  }

  /** At both levels, a count request and then an {@code enum} over the pages. */
  Rsd createCountAndEnumScript(Api api) {
    Rsd script =
        createDeclarations().withAttribute("parents.count", 1).withAttribute("children.count", 1);
    Scripts.addElementMapping(script, "parents.", "pages", "/json/pages");
    Scripts.addElementMapping(script, "children.", "pages", "/json/pages");
    return script.withGetBlock(
        """
        <api:set attr="parents.URI" value="%1$s?page=1"/>
        <api:call op="jsonproviderGet" in="parents" out="parent">
          <api:set attr="parents.count" value="[parent.pages]"/>
        </api:call>
        <api:enum range="1..[parents.count]">
          <api:set attr="parents.URI" value="%1$s?page=[_value]"/>
          <api:call op="jsonproviderGet" in="parents" out="parent">
            <api:set attr="children.URI" value="%1$s/[parent.id]/rows?page=1"/>
            <api:call op="jsonproviderGet" in="children" out="row">
              <api:set attr="children.count" value="[row.pages]"/>
            </api:call>
            <api:enum range="1..[children.count]">
              <api:set attr="children.URI" value="%1$s/[parent.id]/rows?page=[_value]"/>
              %2$s
            </api:enum>
          </api:call>
        </api:enum>
        """
            .formatted(api.getUrl(parents.path()), createChildCall()));
  }

  /**
   * Counts the requests of {@link #createCountAndEnumScript} in a serial run. A parent without
   * children reuses the previous page count.
   */
  int countSerialRequests() {
    int requests = 1 + parents.getPageCount();
    int count = 1;
    for (int parent = 0; parent < parents.to(); parent++) {
      int pages = getChildren(parent).getPageCount();
      count = pages == 0 ? count : pages;
      requests += 1 + count;
    }
    return requests;
  }

  /** Joins a Spark range of parent ids with a table that has the parent id as its input. */
  Dataset<Row> joinChildren(BenchmarkContext context, Api api) {
    String uri = api.getUrl(parents.path() + "/[_input.parent]/rows?page=1");
    context
        .readScript(
            Scripts.createTableScript(generator.getColumns(), Encoding.JSON, uri)
                .withInput("parent", "integer"))
        .createOrReplaceTempView("children");
    String columns =
        generator.getColumns().stream()
            .map(column -> "c." + column.getName())
            .collect(Collectors.joining(", "));
    return context
        .spark()
        .sql(
            "SELECT c.parent, %s FROM range(%s) p JOIN children c ON c.parent = p.id"
                .formatted(columns, parents.to()));
  }

  private PagedDataset getChildren(int parent) {
    return new PagedDataset(
        generator,
        parents.path() + "/" + parent + "/rows",
        firstChildIds[parent],
        firstChildIds[parent + 1],
        childrenPerPage);
  }

  private Rsd buildNestedScript(Api api, String childQuery) {
    return createDeclarations()
        .withAttribute("parents.URI", api.getUrl(parents.path() + "?page=1"))
        .withAttribute("parents.EnablePaging", true)
        .withAttribute("parents.pageurlpath", "/json/next")
        .withGetBlock(
            """
        <api:call op="jsonproviderGet" in="parents" out="parent">
          <api:set attr="children.URI" value="%s/[parent.id]/rows%s"/>
          %s
        </api:call>
        """
                .formatted(api.getUrl(parents.path()), childQuery, createChildCall()));
  }

  private String createChildCall() {
    return """
        <api:call op="jsonproviderGet" in="children" out="row">
          <api:set attr="out.parent" value="[parent.id]"/>
          %s
          <api:push item="out"/>
        </api:call>
        """
        .formatted(Scripts.createCopyStatements(generator.getColumns()));
  }

  private Rsd createDeclarations() {
    Stream<String> columns =
        generator.getColumns().stream()
            .map(column -> column.getName() + ":" + column.type().getRsdName() + ":dummy");
    Rsd script =
        Rsd.ofColumns(
                Stream.concat(Stream.of("parent:integer:dummy"), columns).toArray(String[]::new))
            .withAttribute("parents.JSONPath", "$.data")
            .withAttribute("children.JSONPath", "$.data");
    generator
        .getColumns()
        .forEach(
            column ->
                Scripts.addElementMapping(
                    script, "children.", column.getName(), "/json/data/" + column.path()));
    return Scripts.addElementMapping(script, "parents.", "id", "/json/data/id");
  }
}
