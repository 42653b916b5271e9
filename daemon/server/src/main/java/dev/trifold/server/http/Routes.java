package dev.trifold.server.http;

import static java.util.Objects.requireNonNull;

import dev.trifold.storage.PercentEscapes;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.pathmap.PathMappings;
import org.eclipse.jetty.http.pathmap.UriTemplatePathSpec;

/** Finds what a request's path stands for, by templates such as {@code /api/v1/tables/{id}}. */
public final class Routes<T> {
  /**
   * A request and its route.
   *
   * @param names what stood for the template's variables, still percent-encoded
   */
  public record Routed<T>(T route, Request request, Map<String, String> names) {
    public String encoded(String variable) {
      return requireNonNull(names.get(variable), variable);
    }

    public String name(String variable) {
      return PercentEscapes.decode(encoded(variable));
    }
  }

  private final PathMappings<T> mappings = new PathMappings<>();

  /** Only before the first request. */
  public Routes<T> on(String template, T route) {
    mappings.put(new UriTemplatePathSpec(template), route);
    return this;
  }

  public Optional<Routed<T>> find(Request request) {
    String path = "/" + String.join("/", request.path());
    return Optional.ofNullable(mappings.getMatched(path))
        .map(
            found ->
                new Routed<>(
                    found.getResource(),
                    request,
                    ((UriTemplatePathSpec) found.getPathSpec()).getPathParams(path)));
  }
}
