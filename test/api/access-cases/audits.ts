const below = (method, path, writes, body = undefined) => ({
  request: ({ runId }) => [`${method} /v1/audits/${runId}${path}`, body],
  writes,
});
const read = (path) => below('GET', path, false);
const starting = (path, writes, extra = {}) => [
  { request: ({ projectId }) => [`POST ${path}`, { project: projectId, ...extra }], writes },
  { request: ({ listId }) => [`POST ${path}`, { listId, external: false, ...extra }], writes },
];

export default {
  startAudit: [
    ...starting('/v1/audits', true),
    {
      request: ({ runId, origin }) => [
        'POST /v1/audits',
        { startUrls: [origin], external: false, baseline: runId },
      ],
      writes: true,
    },
  ],
  validateStart: starting('/v1/audits/validate', true),
  testRules: starting('/v1/rules/test', false, { urls: ['/tea'] }),
  uploadList: {
    request: () => ['POST /v1/lists', 'https://shop.example/'],
    writes: true,
    strangerGets: 201,
  },
  listAudits: [
    { request: () => ['GET /v1/audits'], strangerGets: 200 },
    { request: ({ projectId }) => [`GET /v1/audits?project=${projectId}`] },
  ],
  getAudit: read(''),
  getAuditSettings: read('/settings'),
  extendAudit: below('POST', '/extend', true),
  pauseAudit: below('POST', '/pause', true),
  resumeAudit: below('POST', '/resume', true),
  cancelAudit: below('POST', '/cancel', true),
  restoreAudit: below('POST', '/restore', true),
  analyseAudit: { ...below('POST', '/analyse', true), order: 1 },
  deleteAudit: { ...below('DELETE', '', true), order: 2 },
  listPages: read('/pages'),
  listFindings: read('/findings'),
  listFixes: read('/fixes'),
  listLinks: read('/links'),
  listSkipped: read('/skipped'),
  listResources: read('/resources'),
  listHreflang: read('/hreflang'),
  listCanonicals: read('/canonicals'),
  listMuted: read('/muted'),
  listChanges: read('/changes'),
  listMigration: read('/migration'),
  listChecks: read('/checks'),
  explainUrl: read('/explain?url=/tea'),
  getBreakdown: read('/breakdown'),
  getStructure: read('/structure'),
  listRedirects: read('/redirects'),
  listFiles: read('/files'),
  downloadFile: read('/files/pages.csv'),
  compareAudits: [
    { request: ({ runId }, own) => [`GET /v1/audits/${own.runId}/compare/${runId}`] },
    { request: ({ runId }, own) => [`GET /v1/audits/${runId}/compare/${own.runId}`] },
  ],
};
