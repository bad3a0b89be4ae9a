package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.Node.Tag;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Loads the files that a script includes, so that executors need no access to them. */
final class Includes {
  private static final int MAX_FILES = 100;

  private final Function<String, byte[]> reader;
  private final Map<String, String> textsByPath = new HashMap<>();

  private final Set<String> visitedPaths = new HashSet<>();
  private final Set<String> blockMethods = new HashSet<>();
  private String method = "GET";

  private Includes(Function<String, byte[]> reader) {
    this.reader = reader;
  }

  static Map<String, String> loadIncludes(
      String name, String text, Function<String, byte[]> reader) {
    Includes includes = new Includes(reader);
    includes.visitScript(name, text, "GET");
    for (String method : List.of("POST", "MERGE", "PUT", "PATCH", "DELETE")) {
      try {
        if (includes.blockMethods.contains(method)) {
          includes.visitScript(name, text, method);
        }
      } catch (RsdException ignored) {
        // Reads must still work. Compiling the write block reports the missing file.
      }
    }
    return Map.copyOf(includes.textsByPath);
  }

  private void visitScript(String name, String text, String blockMethod) {
    method = blockMethod;
    visitedPaths.clear();
    visitNodes(null, Scanner.scanScript(name, text, method, new Diagnostics()));
  }

  private void visitNodes(@Nullable String includer, List<Node> nodes) {
    for (Node node : nodes) {
      if (node instanceof Tag tag) {
        blockMethods.addAll(Scanner.getBlockMethods(tag));
        if (tag.name().equals("include")) {
          loadFile(tag, resolvePath(includer, tag, "file"));
        } else if (tag.name().equals("render") && tag.findParameter("template") != null) {
          loadFile(tag, resolvePath(includer, tag, "template"));
        }
        visitNodes(includer, tag.children());
      }
    }
  }

  private void loadFile(Tag tag, String path) {
    if (!visitedPaths.add(path)) {
      return;
    }
    if (visitedPaths.size() > MAX_FILES) {
      throw tag.createError("The script includes more than " + MAX_FILES + " files.");
    }
    String text;
    try {
      text =
          textsByPath.computeIfAbsent(
              path, unused -> ScriptSource.decodeText(path, reader.apply(path)));
    } catch (RsdException e) {
      throw e.withLocation(tag.location());
    }

    visitNodes(path, Scanner.scanScript(path, text, method, new Diagnostics()));
  }

  /** Returns the path relative to the main script's directory, which {@code ~/} also denotes. */
  static String resolvePath(@Nullable String includer, Tag tag, String parameter) {
    String declaredPath = tag.requireParameter(parameter).strip().replace('\\', '/');
    if (declaredPath.contains("[") || declaredPath.startsWith("/") || declaredPath.contains(":")) {
      throw tag.createError("'" + parameter + "' must be a constant path, relative to the script.");
    }
    String path =
        includer == null || declaredPath.startsWith("~/")
            ? declaredPath
            : includer + "/../" + declaredPath;
    Deque<String> segments = new ArrayDeque<>();
    for (String segment : path.split("/", -1)) {
      if (segment.equals("..") && !segments.isEmpty() && !segments.getLast().equals("..")) {
        segments.removeLast();
      } else if (!List.of("", ".", "~").contains(segment)) {
        segments.addLast(segment);
      }
    }
    return String.join("/", segments);
  }
}
