const common = {
  testEnvironment: "<rootDir>/test/support/environment.js",
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  modulePathIgnorePatterns: ["<rootDir>/generated/(?!samples)", "<rootDir>/test/fixtures/", "<rootDir>/test/bench/"],
  // Source maps are kept apart, or V8 would scan them with each module of each test file.
  transform: { "\\.ts$": ["@swc/jest", { sourceMaps: true, jsc: { target: "es2022" } }] },
};

// These are slow, or need more than Node and npm, so each has a command of its own.
const suites = ["compile", "corpus", "apiserver", "browser", "tools"];

export default {
  testTimeout: 300_000,
  maxWorkers: "100%",
  projects: [
    {
      ...common,
      displayName: "unit",
      setupFiles: ["<rootDir>/test/support/optimize-sparingly.js"],
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: ["/node_modules/", ...suites.map((suite) => `<rootDir>/test/${suite}/`)],
    },
    ...suites.map((suite) => ({ ...common, displayName: suite, testMatch: [`<rootDir>/test/${suite}/**/*.test.ts`] })),
  ],
};
