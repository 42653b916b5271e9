package dev.trifold.store.s3;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The policy that narrows a role to reading the objects in some folders. It allows no listing,
 * since Iceberg's metadata names every file.
 *
 * @param partition of the ARNs, such as {@code aws} or {@code aws-cn}
 * @param onAws false for another store, which may know neither KMS nor the escapes of IAM
 */
record SessionPolicy(String partition, boolean onAws) {
  /** STS takes no character past U+00FF. */
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private static final Pattern WILDCARD_OR_VARIABLE = Pattern.compile("[*?]|\\$\\{");

  String toRead(List<Location> folders) {
    ObjectNode policy = JSON.createObjectNode().put("Version", "2012-10-17");
    ArrayNode statements = policy.putArray("Statement");
    ArrayNode objects = allow(statements, "s3:GetObject").putArray("Resource");
    folders.forEach(folder -> objects.add("arn:" + partition + ":s3:::" + literal(folder) + "/*"));
    if (onAws) {
      // For objects under a KMS key. The role's own policy still decides which keys.
      allow(statements, "kms:Decrypt")
          .put("Resource", "*")
          .putObject("Condition")
          .putObject("StringLike")
          .put("kms:ViaService", "s3.*");
    }
    try {
      return JSON.writeValueAsString(policy);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private String literal(Location folder) {
    String name = folder.authority() + folder.path();
    if (onAws) {
      return name.replaceAll("[*?$]", "\\${$0}");
    }
    // MinIO takes the star inside an escape for a wildcard, which would open other folders.
    if (WILDCARD_OR_VARIABLE.matcher(name).find()) {
      throw TrifoldException.failed(
          ErrorCode.CANNOT_VEND,
          "No credentials can be limited to "
              + folder
              + ": a policy on this store cannot take *, ? or ${ as text.",
          "Rename the folder, or set s3.vending_role_arn to off for this table.");
    }
    return name;
  }

  private static ObjectNode allow(ArrayNode statements, String action) {
    return statements.addObject().put("Effect", "Allow").put("Action", action);
  }
}
