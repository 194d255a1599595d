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

// A result that a key reports gives whole changes. A `Player` has a type of its own for a token's.
const narrowed = document.replace(
  /("Settled": ?\{.*?"#\/components\/schemas\/)ChangeView"/s,
  '$1StandingChange"',
);

// The document says which fields are certain. A default does not make a request's field required.
const types = await openapiTypescript(narrowed, { defaultNonNullable: false });
writeFileSync("src/schema.ts", astToString(types));
