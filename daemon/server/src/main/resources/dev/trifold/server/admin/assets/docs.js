// The page is at /docs or /docs/, maybe under a proxy's prefix.
const root = location.origin + location.pathname.replace(/docs\/*$/, "");

SwaggerUIBundle({
  url: `${root}openapi.json`,
  dom_id: "#swagger",
  // By default it would send the description to a validator on the internet.
  validatorUrl: null,
});
