package io.github.sparkrsd.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Checks that a committed page equals its generated text. */
public final class GeneratedPage {
  private static final String REWRITE = "docs.rewrite";

  private GeneratedPage() {}

  /** Fails if the page differs. With {@code -Ddocs.rewrite} it writes the page instead. */
  public static void assertUpToDate(String relativePath, String generated) throws IOException {
    Path page = Project.resolvePath(relativePath);
    if (System.getProperty(REWRITE) != null) {
      Files.createDirectories(page.getParent());
      Files.writeString(page, generated);
    } else if (!Files.readAllLines(page).equals(generated.lines().toList())) {
      throw new AssertionError(
          relativePath + " is out of date. Run this test with -D" + REWRITE + " to rewrite it.");
    }
  }
}
