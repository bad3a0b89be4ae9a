package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.redact.SecretSet;
import io.github.sparkrsd.runtime.common.redact.UrlMasker;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.UserSchema;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.odata.ODataTables;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.operation.request.UriResolver;
import io.github.sparkrsd.runtime.schema.codegen.GeneratedTables;
import io.github.sparkrsd.runtime.schema.codegen.TableNames;
import io.github.sparkrsd.runtime.schema.discovery.DiscoveryOptions;
import io.github.sparkrsd.runtime.schema.discovery.DiscoveryOptions.Generation;
import io.github.sparkrsd.runtime.schema.discovery.SampledTables;
import io.github.sparkrsd.runtime.schema.discovery.SanitizedUri;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the options of a read to a table. A stored file takes precedence over a discovered table
 * of the same name. {@code services} is called only for discovery.
 */
public final class TableResolver {
  private final Settings suppliedSettings;
  private final Supplier<RuntimeServices> services;
  private final FileAccess files;
  private final List<ScriptStore> stores = new ArrayList<>();
  private final Generation generation;
  private @Nullable DirectoryStore location;
  private @Nullable String file;
  private Settings settings;
  private List<Column> declaredColumns = List.of();

  private TableResolver(Settings options, Supplier<RuntimeServices> services, FileAccess files) {
    this.suppliedSettings = expandUrlPath(options);
    this.settings = suppliedSettings;
    this.services = services;
    this.files = files;
    this.generation = suppliedSettings.getValue(DiscoveryOptions.GENERATE_SCHEMA_FILES);
    rejectScriptText();
    suppliedSettings.findValue(ReadOptions.PATH).ifPresent(this::addPath);
    if (stores.isEmpty() && file == null) {
      suppliedSettings.findValue(ReadOptions.LOCATION).ifPresent(this::addDirectory);
      suppliedSettings.findValue(ReadOptions.PROFILE).ifPresent(this::addProfile);
      // With another source of tables, Location may be a directory that does not exist yet.
      if (location != null
          && stores.size() == 1
          && !usesDiscovery()
          && !suppliedSettings.hasValue(ReadOptions.SCRIPT)) {
        location.requireExisting();
      }
    }
  }

  public static ResolvedTable openTable(
      Settings settings, Supplier<RuntimeServices> services, FileAccess files) {
    return openTable(settings, services, files, List.of());
  }

  /** {@code declaredColumns} are those of the user's schema, for a sample that has no rows. */
  public static ResolvedTable openTable(
      Settings settings,
      Supplier<RuntimeServices> services,
      FileAccess files,
      List<Column> declaredColumns) {
    return redactErrors(
        settings,
        () -> {
          TableResolver resolver = new TableResolver(settings, services, files);
          resolver.declaredColumns = declaredColumns;
          return resolver.openTable(false);
        });
  }

  /** As {@link #openTable}, for {@code CREATE TABLE}, on which {@code OnCreate} writes the file. */
  public static ResolvedTable createTable(
      Settings settings, Supplier<RuntimeServices> services, FileAccess files) {
    return redactErrors(
        settings, () -> new TableResolver(settings, services, files).openTable(true));
  }

  /** The tables that the option {@code table} can name. No file is parsed. */
  public static List<String> listTableNames(
      Settings settings, Supplier<RuntimeServices> services, FileAccess files) {
    return redactErrors(
        settings, () -> new TableResolver(settings, services, files).listTableNames());
  }

  /** Errors quote paths and other options that are not secret, unless a reference supplied them. */
  private static <T> T redactErrors(Settings settings, Supplier<T> action) {
    try {
      return action.get();
    } catch (RsdException e) {
      throw e.mapDetail(SecretSet.ofReferences(settings)::redactText);
    }
  }

  /** {@code load("https://...")} is short for the option uri with {@code DataModel=Nested}. */
  private static Settings expandUrlPath(Settings options) {
    String path = options.findValue(ReadOptions.PATH).orElse("").strip();
    if (!UriResolver.isHttp(path)) {
      return options;
    }
    if (path.matches("(?is)[^?]*\\.(rsd|rsb|apip)(\\?.*)?")) {
      throw RsdException.ofFatal(
          "load() does not download scripts or profiles. Copy the file to a file system that Spark reads.");
    }
    if (options.hasValue(ReadOptions.URI) || options.hasValue(ReadOptions.SCRIPT)) {
      throw RsdException.ofFatal(
          "Supply either a URL to load() or one of the options uri and script, not both.");
    }
    return options
        .withRenamedOption(ReadOptions.PATH.name(), ReadOptions.URI.name())
        .withDefaults(Map.of(FormatOptions.DATA_MODEL.name(), "Nested"));
  }

  private void rejectScriptText() {
    for (Option<String> option :
        List.of(ReadOptions.PATH, ReadOptions.LOCATION, ReadOptions.PROFILE)) {
      if (suppliedSettings.findValue(option).filter(UrlMasker::isText).isPresent()) {
        throw RsdException.ofFatal(
            "Option "
                + option.name()
                + " must be a path, but contains a tag or a line break. Pass the text of a script as the option script.");
      }
    }
  }

  private GeneratedTables createGeneratedTables() {
    return ODataTables.isChosen(settings)
        ? new ODataTables(settings, services)
        : new SampledTables(settings, services, files, new PageRecorder(settings, services))
            .withDeclaredColumns(declaredColumns);
  }

  private void addPath(String path) {
    try {
      if (files.isDirectory(path)) {
        addDirectory(path);
      } else if (path.matches("(?is).*\\.(apip|zip)")) {
        addProfile(path);
      } else if (path.matches("(?is).*\\.(json|jsonl|ndjson|csv|tsv)(\\.gz)?")) {
        throw RsdException.ofFatal(
            "load() takes an .rsd file, a directory, a profile or a URL. Pass a data file as the option uri.");
      } else {
        file = path;
      }
    } catch (IOException e) {
      throw DirectoryStore.toIoError("read", path, e);
    }
  }

  private void addDirectory(String path) {
    location = new DirectoryStore(files, path);
    stores.add(location);
  }

  private void addProfile(String path) {
    Profile profile = new Profile(files, path);
    stores.add(profile);
    settings = settings.withDefaults(profile.readDefaults());
  }

  private boolean usesDiscovery() {
    return settings.hasValue(ReadOptions.URI)
        && stores.stream().noneMatch(Profile.class::isInstance);
  }

  private List<String> listTableNames() {
    if (settings.hasValue(ReadOptions.SCRIPT) || file != null) {
      return List.of(file == null ? ReadOptions.SCRIPT.name() : SanitizedUri.getStem(file));
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(listStoredNames());
    if (usesDiscovery()) {
      GeneratedTables generated = createGeneratedTables();
      names.addAll(generated.getTableNames());
      writeAllOnStart(generated);
    } else if (stores.isEmpty()) {
      throw createMissingSourceError();
    }
    return List.copyOf(names);
  }

  private ResolvedTable openTable(boolean creating) {
    if (settings.hasValue(ReadOptions.SCRIPT)) {
      if (settings.hasValue(ReadOptions.PATH)) {
        throw RsdException.ofFatal("Supply either a path or the option script, not both.");
      }
      return parseTable(
          ScriptSource.of(ReadOptions.SCRIPT.name(), settings.getValue(ReadOptions.SCRIPT)));
    }
    if (file != null) {
      return parseTable(
          DirectoryStore.ofParent(files, file).loadScript(SanitizedUri.getFileName(file)));
    }
    String requestedName = settings.findValue(ReadOptions.TABLE).orElse(null);
    Optional<ScriptSource> stored =
        Optional.ofNullable(requestedName).flatMap(this::findStoredScript);
    if (stored.isPresent()) {
      return parseTable(stored.get());
    }
    if (usesDiscovery()) {
      return discoverTable(requestedName, creating);
    }
    if (stores.isEmpty()) {
      throw createMissingSourceError();
    }
    String storeDescription =
        stores.stream().map(ScriptStore::getDescription).collect(Collectors.joining(" and "));
    return parseTable(
        findStoredScript(TableNames.resolveName(requestedName, listStoredNames(), storeDescription))
            .orElseThrow());
  }

  private ResolvedTable discoverTable(@Nullable String requestedName, boolean creating) {
    GeneratedTables generated = createGeneratedTables();
    String name = generated.resolveName(requestedName);
    boolean isSampled = generated instanceof SampledTables;
    writeAllOnStart(generated);
    Optional<ScriptSource> stored = findStoredScript(TableNames.toFileStem(name));
    if (stored.isPresent()) {
      return parseTable(requireSameUri(stored.get()), TableNames.toFileStem(name), isSampled);
    }
    String rsd = generated.generateRsd(name);
    boolean isSaved =
        generation == Generation.ON_USE || (generation == Generation.ON_CREATE && creating);
    if (isSaved) {
      saveScript(name, rsd);
    }
    String stem = TableNames.toFileStem(name);
    return parseTable(
        ScriptSource.of(isSaved ? stem + ".rsd" : Location.DISCOVERED_SCRIPT, rsd),
        stem,
        isSampled);
  }

  /** Two APIs may both yield a table named "data", so a stored file must match the URI. */
  private ScriptSource requireSameUri(ScriptSource source) {
    SanitizedUri uri = SanitizedUri.of(settings);
    if (SampledTables.isGeneratedFromOtherUri(source.text(), uri)) {
      throw RsdException.ofFatal(
          source.name()
              + " in Location was generated from a different URI than "
              + uri.toRedactedString()
              + ", whose table has the same name. Rename that file, or name it in the option table to read it.");
    }
    return source;
  }

  private void writeAllOnStart(GeneratedTables generated) {
    if (generation == Generation.ON_START) {
      List<String> existing = listStoredNames();
      generated.getTableNames().stream()
          .filter(name -> TableNames.findName(TableNames.toFileStem(name), existing).isEmpty())
          .forEach(name -> saveScript(name, generated.generateRsd(name)));
    }
  }

  private void saveScript(String name, String rsd) {
    if (location == null) {
      throw RsdException.ofFatal(
          "GenerateSchemaFiles needs the option Location, the output directory.");
    }
    GeneratedScripts.requireNoResolvedSecret(rsd, settings);
    location.createScript(name, rsd);
  }

  private List<String> listStoredNames() {
    return stores.stream()
        .flatMap(store -> store.listTables().keySet().stream())
        .distinct()
        .toList();
  }

  private Optional<ScriptSource> findStoredScript(String table) {
    for (ScriptStore store : stores) {
      Map<String, String> tables = store.listTables();
      Optional<String> name =
          TableNames.findName(table.replaceFirst("(?i)\\.rsd$", ""), tables.keySet());
      if (name.isPresent()) {
        return Optional.of(store.loadScript(Objects.requireNonNull(tables.get(name.get()))));
      }
    }
    return Optional.empty();
  }

  private ResolvedTable parseTable(ScriptSource source) {
    return parseTable(source, SanitizedUri.getStem(source.name()), false);
  }

  private ResolvedTable parseTable(ScriptSource source, String name, boolean isSampled) {
    List<Column> hints = settings.findValue(SchemaOptions.SCHEMA_HINTS).orElse(List.of());
    Script script =
        ScriptParser.parseScript(
            source
                .withUserSchema(new UserSchema(List.of(), hints, isSampled))
                .withRescuedDataColumn(
                    settings.findValue(ReadOptions.RESCUED_DATA_COLUMN).orElse(null)));
    OptionWarnings.logWarnings(suppliedSettings, script);
    return new ResolvedTable(name, script, settings);
  }

  private static RsdException createMissingSourceError() {
    return RsdException.ofFatal(
        "Nothing to read. Pass an .rsd file or a URL to load(), or set one of the options script, uri, Location and Profile.");
  }
}
