#!/usr/bin/env node
// This folder is CommonJS, so that a short run does not have to start Node's loader of ES modules.
const { loadBundle } = require("./bundle.js");

const args = process.argv.slice(2);
void loadBundle(args[0]).main(args);
