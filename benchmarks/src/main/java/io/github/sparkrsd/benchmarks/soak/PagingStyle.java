package io.github.sparkrsd.benchmarks.soak;

import io.github.sparkrsd.testing.Rsd;

/** The paging styles, each as a script for {@link FaultyApi}. */
public enum PagingStyle {
  ENUM_OVER_PAGES,
  PAGE_NUMBER,
  PAGE_NUMBER_WITH_TOTAL,
  OFFSET,
  NEXT_LINK,
  LINK_HEADER,
  OPAQUE_TOKEN,
  ROWS_NEXT,
  PARENTS;

  private static final String FETCH = "<api:call op=\"jsonproviderGet\"><api:push/></api:call>";

  String createScript(String api, int pageSize) {
    String rows = api + "/rows";
    Rsd table =
        Rsd.ofColumns("id:integer:/json/data/id", "name:string:/json/data/name")
            .withAttribute("JSONPath", "$.data")
            .withAttribute("EnablePaging", true);
    Rsd script =
        switch (this) {
          case PAGE_NUMBER ->
              table
                  .withAttribute("URI", rows)
                  .withAttribute("pagenumberparam", "page")
                  .withAttribute("pagesize", pageSize);
          case PAGE_NUMBER_WITH_TOTAL ->
              table
                  .withAttribute("URI", rows)
                  .withAttribute("pagenumberparam", "page")
                  .withAttribute("pagesize", pageSize)
                  .withAttribute("pagetotalpath", "/json/total");
          case OFFSET ->
              table
                  .withAttribute("URI", rows)
                  .withAttribute("pageoffsetparam", "offset")
                  .withAttribute("pagesize", pageSize);
          case NEXT_LINK ->
              table.withAttribute("URI", rows).withAttribute("pageurlpath", "/json/next");
          case LINK_HEADER ->
              table
                  .withAttribute("URI", rows + "?links=header")
                  .withAttribute("pageurlpath", "header:Link");
          case OPAQUE_TOKEN ->
              table
                  .withAttribute("URI", rows)
                  .withAttribute("pagetokenpath", "/json/cursor")
                  .withAttribute("pagetokenparam", "cursor");
          case ROWS_NEXT ->
              withPageCount(table)
                  .withInput("rows@next", "string", "1")
                  .withGetBlock(
                      """
          <api:set attr="URI" value="%s?page=[_input.rows@next]"/>
          <api:call op="jsonproviderGet">
            <api:if attr="_input.rows@next" operator="lessthan" value="[pages]">
              <api:set attr="rows@next" value="[_input.rows@next | add(1)]"/>
            </api:if>
            <api:push/>
          </api:call>
          """
                          .formatted(rows));
          case ENUM_OVER_PAGES ->
              withPageCount(table)
                  .withAttribute("URI", rows + "?page=1")
                  .withGetBlock(
                      """
          <api:call op="jsonproviderGet" out="probe"><api:set attr="count.pages" value="[probe.pages]"/></api:call>
          <api:enum range="1..[count.pages]">
            <api:set attr="URI" value="%s?page=[_value]"/>
            %s
          </api:enum>
          """
                          .formatted(rows, FETCH));
          case PARENTS ->
              table
                  .withAttribute("list.URI", api + "/pages")
                  .withAttribute("list.JSONPath", "$.data")
                  .withAttribute("list.ElementMapPath#", "/json/data/id")
                  .withAttribute("list.ElementMapName#", "number")
                  .withAttribute("child.JSONPath", "$.data")
                  .withGetBlock(
                      """
          <api:call op="jsonproviderGet" in="list" out="parent">
            <api:set attr="child.URI" value="%s?page=[parent.number]"/>
            <api:call op="jsonproviderGet" in="child" out="row"><api:push item="row"/></api:call>
          </api:call>
          """
                          .formatted(rows));
        };
    return script.toText();
  }

  private static Rsd withPageCount(Rsd table) {
    return table
        .withAttribute("ElementMapPath#", "/json/pages")
        .withAttribute("ElementMapName#", "pages");
  }
}
