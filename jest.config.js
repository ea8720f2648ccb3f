const common = {
  testEnvironment: "<rootDir>/test/support/environment.js",
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  modulePathIgnorePatterns: ["<rootDir>/generated/(?!samples)", "<rootDir>/test/fixtures/", "<rootDir>/test/bench/"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022" } }] },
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
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: ["/node_modules/", ...suites.map((suite) => `<rootDir>/test/${suite}/`)],
    },
    ...suites.map((suite) => ({ ...common, displayName: suite, testMatch: [`<rootDir>/test/${suite}/**/*.test.ts`] })),
  ],
};
