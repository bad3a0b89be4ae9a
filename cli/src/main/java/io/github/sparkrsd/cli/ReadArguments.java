package io.github.sparkrsd.cli;

import io.github.sparkrsd.runtime.common.config.SecretReferences;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.net.auth.HttpClientFactory;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The read options that every command takes. */
final class ReadArguments {
  @Option(
      names = {"-o", "--option"},
      paramLabel = "NAME=VALUE",
      description =
          "A read option, as in Spark: OAuthAccessToken=..., input.NAME=..., CustomHeaders='Name: value'."
              + " May be repeated. To keep a secret out of the shell's history, write {{env:NAME}} or {{file:PATH}} in VALUE.")
  Map<String, String> options = new LinkedHashMap<>();

  Settings toSettings() {
    return Settings.of(options, new LocalSecretStore());
  }

  /** Creates the runtime services for a read in this process. */
  static RuntimeServices createLocalServices(Settings settings) {
    Counters counters = new Counters();
    FileAccess files = new LocalFiles();
    return new RuntimeServices(
        HttpClientFactory.createLocal(settings, files, counters),
        files,
        ResponseCache.createInMemory(),
        counters);
  }

  private static final class LocalSecretStore implements SecretReferences.Store {
    @Override
    public InputStream openFile(String path) throws IOException {
      return new LocalFiles().openFile(path);
    }

    @Override
    public String getCredential(String alias) {
      throw RsdException.ofFatal(
          "Cannot resolve {{credential:"
              + alias
              + "}}: Hadoop credential providers are available only in Spark. Use {{env:NAME}} or {{file:PATH}}.");
    }
  }
}
