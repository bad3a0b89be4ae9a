package io.github.sparkrsd.cli;

import io.github.sparkrsd.testing.Packages;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void packagesDependOneWay() {
    Packages.checkOrder(Packages.importClasses("cli"), "io.github.sparkrsd.cli", "generate", "");
  }
}
