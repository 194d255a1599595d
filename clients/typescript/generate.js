// Writes src/schema.ts from the server's own OpenAPI document, so the two cannot drift apart.
// EVENMATCH_BIN names a binary to ask. Without it, Cargo builds this checkout's.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { env } from "node:process";
import openapiTypescript, { astToString } from "openapi-typescript";

const binary = env.EVENMATCH_BIN;
const cargoRun = binary ? [] : ["run", "--release", "--package", "evenmatch", "--"];
const document = execFileSync(binary ?? "cargo", [...cargoRun, "openapi"], {
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
});

/**
 * Where `properties` stand beside `anyOf` or `$ref`, both hold. The generator needs that said.
 * @param {string} _key
 * @param {unknown} schema
 */
function spellOutBoth(_key, schema) {
  if (!(schema instanceof Object && "properties" in schema)) return schema;
  if (!("anyOf" in schema || "$ref" in schema)) return schema;
  const { anyOf, $ref, ...own } = /** @type {Record<string, unknown>} */ (schema);
  return { allOf: [own, anyOf ? { anyOf } : { $ref }] };
}
const spelledOut = JSON.stringify(JSON.parse(document, spellOutBoth));

// The document says which fields are certain. A default does not make a request's field required.
const types = await openapiTypescript(spelledOut, { defaultNonNullable: false });
writeFileSync("src/schema.ts", astToString(types));
