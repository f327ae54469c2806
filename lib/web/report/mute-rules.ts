import type { MuteRule } from '../../settings/checks/findings.js';
import { api } from '../api/client.js';

/** Where else than in the audit itself a change of its rules is to hold. */
export interface Reach {
  projectId: string | null;
  schedules: boolean;
}

type Edit = (rules: MuteRule[]) => MuteRule[];

const rulesIn = (settings: unknown) => (settings as { mute?: MuteRule[] }).mute ?? [];
const scopeOf = ({ code, urls }: MuteRule) => JSON.stringify([code, urls]);

export function without(rule: MuteRule): Edit {
  return (rules) => rules.filter((each) => scopeOf(each) !== scopeOf(rule));
}

export function adding(rule: MuteRule): Edit {
  return (rules) => [...without(rule)(rules), rule];
}

export async function muteRulesOf(runId: string, signal?: AbortSignal): Promise<MuteRule[]> {
  return rulesIn(await api('GET /audits/{runId}/settings', { params: { runId }, signal }));
}

/** The project comes first, as its change can be repeated and an analysis under way cannot. */
export async function editMuteRules(runId: string, { projectId, schedules }: Reach, edit: Edit) {
  if (projectId !== null) {
    const params = { project: projectId };
    const { settings } = await api('GET /projects/{project}', { params });
    const body = { settings: { mute: edit(rulesIn(settings)) }, applyToSchedules: schedules };
    await api('PATCH /projects/{project}', { params, body });
  }
  const body = { mute: edit(await muteRulesOf(runId)) };
  await api('POST /audits/{runId}/analyse', { params: { runId }, body });
}
