const typescript = {
  // Not inline, where each test file would read and parse them again.
  sourceMaps: true,
  jsc: {
    target: 'es2022',
    transform: { react: { runtime: 'automatic', importSource: 'preact' } },
  },
};

// Only `npm run test:long` runs these. See docs/development.md.
// prettier-ignore
const LONG = [
  'e2e/(?:cases|config|dokuwiki|install|pause-extend|projects|real-sites|secrets)',
  '(?:connectors|extraction|indexability|schedules)/faces', '(?:alerts|api)/commands', 'changes/analyse',
  '(?:extraction|parse/dom|report)/browser', 'parse/html/agreement', 'parse/dom/regions',
  'web/upkeep', 'mcp/answer-size', 'aws/cluster', 'infra/(?:construct|native-package)',
];

export default {
  roots: ['<rootDir>/test', '<rootDir>/lib'],
  testMatch: ['<rootDir>/test/**/*.test.ts'],
  testPathIgnorePatterns:
    process.env.LEGWORK_LONG === '1' ? [] : LONG.map((name) => `/test/${name}\\.test\\.ts$`),
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.tsx?$': ['@swc/jest', typescript] },
  testEnvironment: '<rootDir>/test/support/environment.mjs',
  testEnvironmentOptions: { globalsCleanup: 'off' },
  setupFilesAfterEnv: ['<rootDir>/test/support/own-names.ts'],
  testSequencer: '<rootDir>/test/support/sequencer.mjs',
  testTimeout: 120_000,
  // Most tests wait on sockets or child processes, so more workers than cores still help.
  maxWorkers: 4,
};
