import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { DAY } from '../../platform/time.js';
import { alertsOf } from '../../settings/alerts.js';
import type { Service } from '../accounts/caller.js';
import { RUN_ID } from '../calls/access.js';
import { download, type Download } from '../calls/downloads.js';
import { findProject, type Project } from '../projects/projects.js';
import { publishedPrefixOf } from '../published-files.js';
import { Refusal } from '../refusal.js';
import { outboxRecord, type Outbox } from './outbox.js';

const REPORT = 'report.html';
const LINK_DAYS = 30;

interface ReportLink extends Pick<Outbox, 'link'> {
  reportUrl: string | null;
}

/** Those on an alert list have no API key, so the link carries a token that opens this one report. */
export async function linkToReport(
  { platform, publicUrl }: Service,
  project: Project,
  runId: string,
  reportFile?: string,
): Promise<ReportLink> {
  const { blobs, clock } = platform;
  if (publicUrl === undefined) {
    const published = () => blobs.readablePath(publishedPrefixOf(runId) + REPORT);
    const file = reportFile ?? (blobs.signedUrl === undefined ? await published() : null);
    return { reportUrl: file === null ? null : pathToFileURL(file).href };
  }
  if (!alertsOf(project).shareReport) {
    return { reportUrl: `${publicUrl}/v1/audits/${runId}/files/${REPORT}` };
  }
  const link = { token: randomBytes(16).toString('hex'), until: clock.now() + LINK_DAYS * DAY };
  return { link, reportUrl: `${publicUrl}/reports/${runId}?token=${link.token}` };
}

const digestOf = (text: string) => createHash('sha256').update(text).digest();

export async function sharedReport(
  service: Service,
  runId: string,
  token: string,
): Promise<Download> {
  const { platform } = service;
  const outbox = RUN_ID.test(runId) ? await outboxRecord(platform, runId).read() : null;
  const isValid =
    outbox?.link !== undefined &&
    timingSafeEqual(digestOf(outbox.link.token), digestOf(token)) &&
    outbox.link.until > platform.clock.now();
  const project =
    isValid && (await findProject(platform, outbox.account, { id: outbox.projectId }));
  if (!project || !alertsOf(project).shareReport) {
    throw new Refusal(
      'not-found',
      `This link opens no report. A link works for ${LINK_DAYS} days, unless its report is deleted or no longer shared.`,
    );
  }
  const holder = { name: 'Reader of an alert', email: null };
  const caller = { account: project.account, projectId: project.id, readOnly: true, holder };
  return download({ ...service, caller: { ...caller, id: 'report-link' } }, runId, REPORT);
}
