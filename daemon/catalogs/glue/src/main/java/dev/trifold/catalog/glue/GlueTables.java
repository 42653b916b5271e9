package dev.trifold.catalog.glue;

import dev.trifold.aws.AwsCall;
import dev.trifold.error.ErrorCode;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.CreateTableRequest;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.GetTableRequest;
import software.amazon.awssdk.services.glue.model.GetTablesRequest;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;
import software.amazon.awssdk.services.glue.model.UpdateTableRequest;

/**
 * Glue's calls for the tables of one database. Every update is a compare-and-swap, and says whether
 * it won.
 */
final class GlueTables {
  private final GlueConnection connection;
  private final String name;
  private final @Nullable String catalogId;

  GlueTables(GlueConnection connection, GlueSettings settings) {
    this.connection = connection;
    this.name = settings.names().database();
    this.catalogId = settings.catalogId().orElse(null);
  }

  String name() {
    return name;
  }

  @Nullable String catalogId() {
    return catalogId;
  }

  Optional<Table> table(String table) {
    GetTableRequest request =
        GetTableRequest.builder().catalogId(catalogId).databaseName(name).name(table).build();
    return call(
        "GetTable",
        table,
        glue -> {
          try {
            return Optional.of(glue.getTable(request).table());
          } catch (EntityNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  void forEachTable(Consumer<Table> action) {
    GetTablesRequest request =
        GetTablesRequest.builder().catalogId(catalogId).databaseName(name).build();
    var call = new AwsCall("Glue", "list the Glue database " + name, "glue:GetTables");
    connection.call(
        call,
        glue -> {
          try {
            glue.getTablesPaginator(request).forEach(page -> page.tableList().forEach(action));
            return true;
          } catch (EntityNotFoundException e) {
            throw call.failed(
                ErrorCode.GLUE_DATABASE_MISSING,
                "it does not exist",
                "Check its name, and the region.");
          }
        });
  }

  /** Also creates the database, if there is none. */
  boolean create(TableInput table) {
    CreateTableRequest request =
        CreateTableRequest.builder()
            .catalogId(catalogId)
            .databaseName(name)
            .tableInput(table)
            .build();
    return call(
        "CreateTable",
        table.name(),
        glue -> {
          try {
            glue.createTable(request);
            return true;
          } catch (AlreadyExistsException | ConcurrentModificationException e) {
            return false;
          } catch (EntityNotFoundException e) {
            createDatabase();
            return false;
          }
        });
  }

  boolean replace(Table seen, TableInput table) {
    UpdateTableRequest request =
        UpdateTableRequest.builder()
            .catalogId(catalogId)
            .databaseName(name)
            .tableInput(table)
            .versionId(seen.versionId())
            // Glue would keep every version, until the account's quota stops all updates.
            .skipArchive(true)
            .build();
    return call(
        "UpdateTable",
        table.name(),
        glue -> {
          try {
            glue.updateTable(request);
            return true;
          } catch (ConcurrentModificationException | EntityNotFoundException e) {
            return false;
          }
        });
  }

  void delete(String table) {
    call(
        "DeleteTable",
        table,
        glue -> {
          try {
            glue.deleteTable(
                request -> request.catalogId(catalogId).databaseName(name).name(table));
            return true;
          } catch (EntityNotFoundException e) {
            return false;
          }
        });
  }

  <T> T call(String operation, String table, Function<GlueClient, T> request) {
    return connection.call(describe(operation, table), request);
  }

  AwsCall describe(String operation, String table) {
    String verb = operation.startsWith("Get") ? "read" : "write";
    return new AwsCall("Glue", verb + " the Glue table " + name + "." + table, "glue:" + operation);
  }

  private void createDatabase() {
    connection.call(
        new AwsCall("Glue", "create the missing Glue database " + name, "glue:CreateDatabase"),
        glue -> {
          try {
            glue.createDatabase(
                request ->
                    request.catalogId(catalogId).databaseInput(database -> database.name(name)));
            return true;
          } catch (AlreadyExistsException e) {
            return false;
          }
        });
  }
}
