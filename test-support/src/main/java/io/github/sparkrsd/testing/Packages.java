package io.github.sparkrsd.testing;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Helpers for the architecture tests of all modules. */
public final class Packages {
  private Packages() {}

  /** The compiled main classes of a module. */
  public static JavaClasses importClasses(String module) {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    return new ClassFileImporter().importPath(Project.resolvePath(module + "/target/classes"));
  }

  /**
   * Fails unless {@code order} has every package, and each uses only those before it.
   *
   * @param order names below {@code root}, which is itself the empty name
   */
  public static void checkOrder(JavaClasses classes, String root, String... order) {
    List<String> names =
        Stream.of(order).map(name -> name.isEmpty() ? root : root + "." + name).toList();
    Set<String> found = classes.stream().map(JavaClass::getPackageName).collect(Collectors.toSet());
    if (!found.equals(Set.copyOf(names))) {
      throw new AssertionError(
          "The order must list exactly these packages: " + new TreeSet<>(found));
    }
    for (int i = 0; i + 1 < names.size(); i++) {
      String[] later = names.subList(i + 1, names.size()).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(names.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(classes);
    }
  }
}
