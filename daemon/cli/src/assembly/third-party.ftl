Trifold includes the libraries below, unchanged, in lib/. Each is under its own licence, and the
LICENSE and NOTICE files that it comes with are in its jar, under META-INF.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}<#if library.url??> (${library.url})</#if>
  ${entry.getValue()?join("; ")}
</#list>
