package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.glassfish.jersey.jdkhttp.JdkHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.api.Test;

/** Generates from the WADL and the grammar that Jersey publishes. */
public class JerseyTest extends CliTestBase {
  @XmlRootElement
  public static class Book {
    @XmlAttribute public int id;
    public String title;
  }

  @XmlRootElement
  public static class BookList {
    public List<Book> book;
  }

  @Path("books")
  @Produces("application/xml")
  public static class Books {
    @GET
    public BookList listBooks(
        @QueryParam("page") @DefaultValue("0") int page,
        @QueryParam("size") @DefaultValue("10") int size) {
      BookList bookList = new BookList();
      bookList.book =
          IntStream.range(page * size, Math.min(25, (page + 1) * size))
              .mapToObj(id -> getBook(id, "en", "T"))
              .toList();
      return bookList;
    }

    @GET
    @Path("{id: \\d+}")
    public Book getBook(
        @PathParam("id") int id,
        @MatrixParam("lang") String lang,
        @HeaderParam("X-Prefix") String prefix) {
      Book book = new Book();
      book.id = id;
      book.title = prefix + id + lang;
      return book;
    }

    @GET
    @Path("stats")
    @Produces("application/json")
    public String getStats() {
      return "{\"books\": 25}";
    }
  }

  @Test
  void everyResourceBecomesATable() {
    HttpServer server =
        JdkHttpServerFactory.createHttpServer(
            URI.create("http://127.0.0.1:0/"), new ResourceConfig(Books.class));
    try {
      runGenerate(
          "--wadl", "http://127.0.0.1:" + server.getAddress().getPort() + "/application.wadl");

      assertThat(readTable("books"))
          .hasSize(26)
          .startsWith("id,title", "0,T0en")
          .endsWith("24,T24en");
      assertThat(readTable("books_by_id", "input.id=3", "input.lang=no", "input.X-Prefix=B"))
          .containsExactly("id,title,lang,X-Prefix", "3,B3no,no,B");
      assertThat(readTable("books_stats")).containsExactly("books", "25");
    } finally {
      server.stop(0);
    }
  }
}
