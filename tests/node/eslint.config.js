// Run from the repository's root, so that the page's script is in reach: `npm run lint`.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["packaging/**"], languageOptions: { globals: globals.node, sourceType: "commonjs" } },
];
