/** Apart from the schemas, as the web app shows them before a project exists. */
export const DEFAULT_ALERTS = {
  enabled: false,
  recipients: [],
  ownerEmail: null,
  started: false,
  completed: false,
  findings: ['error', 'warning'],
  extracted: [],
  robotsTxt: true,
  pinnedUrls: true,
  indexableDropPercent: 10,
  shareReport: true,
};
