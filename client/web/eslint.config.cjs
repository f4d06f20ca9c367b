// CommonJS, so that NODE_PATH can point to the packages that ./run installs.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [js.configs.recommended, { languageOptions: { globals: globals.browser } }];
