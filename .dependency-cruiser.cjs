// Imports point one way, from the faces down to the stored facts. See docs/architecture.md.
const LAYERS = [
  ['cli', 'library'],
  ['api'],
  ['mcp', 'oauth'],
  ['service'],
  ['alerts', 'connectors'],
  ['crawl', 'render', 'report'],
  ['changes', 'indexability'],
  ['results'],
  ['audit'],
  ['fetch', 'pdf'],
  ['parse', 'scope', 'calendar', 'search'],
  ['settings'],
  ['facts'],
];
const inFolders = (folders) => `^lib/(${folders.join('|')})/`;

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, above) => ({
      name: `${layer.join('-')}-imports-downward`,
      severity: 'error',
      from: { path: inFolders(layer) },
      to: { path: inFolders(LAYERS.slice(0, above + 1).flat()) },
    })),
    {
      name: 'engine-sees-only-ports',
      severity: 'error',
      from: { path: '^lib/', pathNot: '^lib/(cli|library|platform)/' },
      to: { path: '^lib/platform/[^/]+/' },
    },
    {
      name: 'engine-sees-only-the-browser-port',
      severity: 'error',
      from: { path: '^lib/', pathNot: '^lib/(cli|library|render|platform)/' },
      to: { path: '^lib/render/' },
    },
    {
      name: 'pure-parts-do-no-io',
      severity: 'error',
      from: { path: inFolders(['audit', 'parse', 'scope', 'calendar', 'facts']) },
      to: { path: '^(fs|net|http|https|dns|child_process)(/|$)|^lib/(fetch|platform|sqlite)/' },
    },
    {
      name: 'no-development-packages',
      severity: 'error',
      // The AWS adapters only run bundled, so installing the command brings no SDK.
      from: { path: '^lib/', pathNot: '^lib/platform/aws/' },
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'] },
    },
    {
      name: 'only-the-aws-platform-imports-the-sdk',
      severity: 'error',
      from: { path: '^(lib|functions)/', pathNot: '^lib/platform/aws/' },
      to: { path: 'node_modules/@aws-sdk/' },
    },
    {
      name: 'nothing-imports-a-handler-or-the-stack',
      severity: 'error',
      from: { path: '^lib/' },
      to: { path: '^(functions|infra)/' },
    },
    {
      name: 'the-web-app-takes-only-types-and-pure-parts',
      severity: 'error',
      from: { path: '^lib/web/' },
      to: {
        path: '^lib/',
        pathNot:
          '^lib/(web|report/html|audit|facts|scope|calendar)/|^lib/report/([\\w-]*wording|csv|extraction-columns)|^lib/results/page-health|^lib/settings/(default-alerts|url-as-typed)',
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'nothing-imports-the-web-app',
      severity: 'error',
      from: { pathNot: '^lib/web/' },
      to: { path: '^lib/web/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
