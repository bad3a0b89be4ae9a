package io.github.sparkrsd.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's Markdown pages. */
public final class MarkdownPages {
  private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");

  /** A code block, with the prose between it and the block before. */
  public record CodeBlock(String language, String code, String precedingText) {}

  /** {@code name} is the path from the project's root. */
  public record Page(String name, String text) {
    public List<CodeBlock> getCodeBlocks() {
      List<CodeBlock> blocks = new ArrayList<>();
      Matcher fenced = FENCED.matcher(text);
      for (int end = 0; fenced.find(); end = fenced.end()) {
        blocks.add(
            new CodeBlock(fenced.group(1), fenced.group(2), text.substring(end, fenced.start())));
      }
      return blocks;
    }

    /** The text without its code blocks. */
    public String getProse() {
      return FENCED.matcher(text).replaceAll("");
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private MarkdownPages() {}

  public static List<Page> readPages() {
    try (Stream<Path> docs = Files.list(Project.resolvePath("docs"))) {
      Stream<String> names =
          docs.map(file -> "docs/" + file.getFileName())
              .filter(name -> name.endsWith(".md"))
              .sorted();
      return Stream.concat(Stream.of("README.md", "CHANGELOG.md"), names)
          .map(MarkdownPages::readPage)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Page readPage(String name) {
    try {
      return new Page(name, Files.readString(Project.resolvePath(name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
