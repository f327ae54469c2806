export { CHECKS } from './audit/catalogue.js';
export type {
  CheckInfo,
  Evidence,
  Finding,
  LinkRow,
  PageRow,
  ResourceRow,
  Severity,
  SkippedRow,
} from './audit/rows.js';
export type { StartCheck } from './crawl/start/start-verdict.js';
export { audit, resume } from './library/audit.js';
export type { AuditOptions, AuditOutcome, ResumeOptions } from './library/audit.js';
export { StorageError } from './platform/format.js';
export { explainUrl, type Explanation } from './results/explain.js';
export { ResultFile, ResultFileError } from './results/result-file.js';
export type { Summary } from './results/summary.js';
export type { RunProgress } from './service/drive.js';
export { InputError } from './settings/parse.js';
export type { SettingsInput } from './settings/settings.js';
