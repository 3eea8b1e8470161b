import javascript from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

/** @type {import("eslint").Linter.Config[]} */
export default [
  { ignores: ["web/dist", "web/generated"] },
  javascript.configs.recommended,
  ...typescript.configs.recommended.map(config => ({ ...config, files: ["**/*.ts"] })),
  { languageOptions: { globals: globals.browser } },
  { files: ["web/tests/**", "web/tools/**"], languageOptions: { globals: globals.node } },
];
