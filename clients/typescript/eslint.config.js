import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist", "**/schema.ts"]),
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: {
      parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname },
    },
  },
  {
    // The example game runs as it is, with no compiler.
    files: ["examples/race/**"],
    extends: [typescript.configs.disableTypeChecked],
    rules: { "no-undef": "off" },
  },
);
