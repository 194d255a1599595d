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

// The document says which fields are certain. A default does not make a request's field required.
const types = await openapiTypescript(document, { defaultNonNullable: false });
writeFileSync("src/schema.ts", astToString(types));
