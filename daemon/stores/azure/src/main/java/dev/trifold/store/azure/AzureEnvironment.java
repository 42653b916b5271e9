package dev.trifold.store.azure;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.TypedText;
import dev.trifold.storage.AzureAuthority;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the environment says of storage accounts: where each is, and which secret it takes. No error
 * quotes a value, and no secret goes to another account than the one it was given for.
 */
final class AzureEnvironment {
  private static final String CONNECTION_STRING = "AZURE_STORAGE_CONNECTION_STRING";
  private static final String PUBLIC_CLOUD = "core.windows.net";
  private static final String ONELAKE = "fabric.microsoft.com";

  /** A Delta log can name any host, and only these may be shown a token. */
  private static final Set<String> AZURES_OWN =
      Set.of(
          PUBLIC_CLOUD,
          "core.chinacloudapi.cn",
          "core.usgovcloudapi.net",
          "storage.azure.net",
          ONELAKE);

  private static final Pattern CONTAINER = Pattern.compile("[\\w$][\\w-]{0,255}");
  private static final Pattern HOST_PART = Pattern.compile("[a-z0-9.-]{0,200}");

  /** Azurite's key, which is the same everywhere and which Microsoft publishes. */
  private static final String DEVELOPMENT_KEY =
      "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

  /** How to reach one account. With neither key nor SAS, by signing in. */
  record Account(
      String name, String domain, String endpoint, Optional<String> key, Optional<String> sas) {
    boolean isOneLake() {
      return domain.equals(ONELAKE);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private final Map<String, String> variables;

  AzureEnvironment(Map<String, String> variables) {
    this.variables = variables;
  }

  static void check(AzureAuthority authority) {
    if (!CONTAINER.matcher(authority.container()).matches()
        || !HOST_PART.matcher(authority.account()).matches()
        || !HOST_PART.matcher(authority.domain()).matches()
        || (authority.domain().isEmpty() && authority.account().contains("."))
        || (!authority.domain().isEmpty() && authority.account().isEmpty())) {
      throw TrifoldException.usage(
          ErrorCode.BAD_LOCATION,
          "An Azure location has no valid container and account.",
          "Write it like abfss://container@account.dfs.core.windows.net/orders, with no credentials in it.");
    }
  }

  /** Fills in the account and the domain, where they were left out. */
  AzureAuthority complete(AzureAuthority typed) {
    if (!typed.domain().isEmpty()) {
      return typed;
    }
    Optional<Account> connected = connected();
    String name =
        Optional.of(typed.account())
            .filter(given -> !given.isEmpty())
            .or(() -> connected.map(Account::name))
            .or(this::namedAccount)
            .orElseThrow(
                () ->
                    TrifoldException.usage(
                        ErrorCode.BAD_LOCATION,
                        "An Azure location names no storage account.",
                        "Write it like abfss://container@account.dfs.core.windows.net/orders, or set AZURE_STORAGE_ACCOUNT."));
    String domain =
        connected
            .filter(account -> account.name().equals(name))
            .map(Account::domain)
            .orElse(name.equals("onelake") ? ONELAKE : PUBLIC_CLOUD);
    var whole = new AzureAuthority(typed.container(), name, domain);
    check(whole);
    return whole;
  }

  Account accountOf(AzureAuthority typed) {
    AzureAuthority authority = complete(typed);
    String name = authority.account();
    String domain = authority.domain();
    Optional<Account> connected =
        connected()
            .filter(account -> account.name().equals(name) && account.domain().equals(domain));
    if (connected.isPresent()) {
      return connected.get();
    }
    if (!AZURES_OWN.contains(domain)) {
      throw TrifoldException.failed(
          ErrorCode.BAD_LOCATION,
          domain + " is not a domain of Azure's, so no credentials are sent there.",
          "Check the location, or name that account and its EndpointSuffix in "
              + CONNECTION_STRING
              + ".");
    }
    // Azure's tools use these for whichever account a command names.
    boolean applies = namedAccount().map(name::equals).orElse(true) && !domain.equals(ONELAKE);
    return new Account(
        name,
        domain,
        "https://" + name + ".blob." + domain,
        first("AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY").filter(key -> applies),
        first("AZURE_STORAGE_SAS_TOKEN").filter(sas -> applies));
  }

  private Optional<String> namedAccount() {
    return first("AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME")
        .map(name -> name.toLowerCase(Locale.ROOT));
  }

  private Optional<String> first(String... names) {
    return Stream.of(names)
        .flatMap(name -> TypedText.text(Optional.ofNullable(variables.get(name))).stream())
        .findFirst();
  }

  /** The SDK's parser is internal, and would make a location's spelling load the SDK. */
  private Optional<Account> connected() {
    return first(CONNECTION_STRING)
        .map(AzureEnvironment::fieldsOf)
        .map(AzureEnvironment::accountIn);
  }

  private static Map<String, String> fieldsOf(String connectionString) {
    Map<String, String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // Docker's env files keep the quotes that a shell would drop.
    for (String field : connectionString.replaceAll("^[\"']|[\"']$", "").split(";")) {
      String[] parts = field.split("=", 2);
      if (parts.length == 2 && !parts[1].isBlank()) {
        fields.put(parts[0].strip(), parts[1].strip());
      }
    }
    if ("true".equalsIgnoreCase(fields.get("UseDevelopmentStorage"))) {
      fields.putIfAbsent("AccountName", "devstoreaccount1");
      fields.putIfAbsent("AccountKey", DEVELOPMENT_KEY);
      fields.putIfAbsent("BlobEndpoint", "http://127.0.0.1:10000/devstoreaccount1");
    }
    return fields;
  }

  private static Account accountIn(Map<String, String> fields) {
    Optional<String> endpoint =
        TypedText.endpoint(
            "connection string's blob", Optional.ofNullable(fields.get("BlobEndpoint")));
    Optional<URI> url = endpoint.map(URI::create);
    Optional<AzureAuthority> host =
        url.map(given -> AzureAuthority.parse("@" + given.getHost().replace(".privatelink.", ".")))
            .filter(parts -> !parts.domain().isEmpty());
    String name =
        host.map(AzureAuthority::account)
            .or(() -> Optional.ofNullable(fields.get("AccountName")))
            .or(() -> url.map(given -> given.getPath().replace("/", "")))
            .filter(given -> !given.isEmpty())
            .orElseThrow(
                () ->
                    TypedText.bad(
                        CONNECTION_STRING + " names no account.",
                        "Copy it whole, in quotes, so that it has an AccountName or a BlobEndpoint."))
            .toLowerCase(Locale.ROOT);
    String domain =
        host.map(AzureAuthority::domain)
            .orElse(fields.getOrDefault("EndpointSuffix", PUBLIC_CLOUD));
    String protocol =
        "http".equalsIgnoreCase(fields.get("DefaultEndpointsProtocol")) ? "http" : "https";
    return new Account(
        name,
        domain,
        endpoint.orElse(protocol + "://" + name + ".blob." + domain),
        Optional.ofNullable(fields.get("AccountKey")),
        Optional.ofNullable(fields.get("SharedAccessSignature")));
  }
}
