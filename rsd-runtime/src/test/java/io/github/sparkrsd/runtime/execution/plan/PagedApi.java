package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Serves /{style}/{key}: a list whose length and ids derive from the key, in each paging style. */
final class PagedApi {
  static final int PAGE_SIZE = 5;

  /** Each with the inputs that page through it. */
  enum Style {
    WHOLE(),
    NUMBER("pagenumberparam", "page", "pagesize", "5"),
    TOTAL("pagenumberparam", "page"),
    OFFSET("pageoffsetparam", "offset", "pagesizeparam", "size", "pagesize", "50"),
    LINK("pageurlpath", "/next"),
    HEADER("pageurlpath", "header:Link"),
    TOKEN("pagetokenpath", "/token", "pagetokenparam", "token");

    private final String inputs;

    Style(String... namesAndValues) {
      this.inputs = String.join(" ", namesAndValues);
    }

    String toSetStatements(String item) {
      return inputs.replaceAll(
          "(\\S+) (\\S+) ?", "<api:set attr=\"" + item + ".$1\" value=\"$2\"/>\n");
    }
  }

  private PagedApi() {}

  /** A key of 1000 or more has {@code key - 1000} rows; a smaller key has 0 to 13 rows. */
  static List<Long> getIds(long key) {
    long count = key >= 1000 ? key - 1000 : Math.max(0, key * 7 % 17 - 3);
    return LongStream.range(0, count).map(i -> (key * 31 + i) % 997).boxed().toList();
  }

  static boolean hasNote(long id) {
    return id % 3 != 0;
  }

  static Response createResponse(Request request) {
    Style style = Style.valueOf(request.getPathSegments().get(0));
    List<Long> ids = getIds(Long.parseLong(request.getPathSegments().get(1)));
    String token = request.getParam("token");
    int page = token != null ? token.length() : request.getIntParam("page", 1);
    int from = Math.min(ids.size(), request.getIntParam("offset", (page - 1) * PAGE_SIZE));
    int to = style == Style.WHOLE ? ids.size() : Math.min(ids.size(), from + PAGE_SIZE);
    Map<String, Object> body = new HashMap<>();
    body.put(
        "data",
        ids.subList(from, to).stream()
            .map(id -> hasNote(id) ? Map.of("id", id, "note", "n" + id) : Map.of("id", id))
            .toList());
    body.put("pages", (ids.size() + PAGE_SIZE - 1) / PAGE_SIZE);
    String next = request.getPath() + "?page=" + (page + 1);
    if (to < ids.size()) {
      body.putAll(Map.of("next", next, "token", "x".repeat(page + 1)));
    }
    Response response = Response.ofJson(body);
    if (style == Style.TOTAL) {
      return response.withHeader("X-Total-Count", ids.size());
    }
    return style == Style.HEADER && to < ids.size()
        ? response.withHeader("Link", "<" + next + ">; rel=\"next\"")
        : response;
  }
}
