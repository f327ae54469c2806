import { readTypedUrl } from '../../settings/url-as-typed.js';
import { api, type Reply } from '../api/client.js';
import { useData } from '../api/use-data.js';
import { TextField } from '../ui/field.js';
import { settingsOf, startUrlOf, type Editing } from './draft.js';
import { inLabels } from './errors.js';
import { typingPause } from './pause.js';

type Check = Reply<'POST /audits/validate'>['startChecks'][number];
type Verdict = readonly [tone: 'good' | 'warning' | 'error' | '', text: string];

/** Long enough that a half-typed host is seldom asked. */
const PAUSE_MS = 700;

const UNCHECKED: Partial<Record<NonNullable<Check['unchecked']>, string>> = {
  barred: 'Its robots.txt does not allow this URL, so the audit would see nothing.',
  'asked-to-wait': 'The site asks us to wait. The audit will do so.',
};

function verdictOn({ hops, unchecked, problem }: Check): Verdict {
  if (problem !== null) return ['error', problem.message];
  if (unchecked !== null) return ['warning', UNCHECKED[unchecked] ?? 'It could not be tried now.'];
  const last = hops.at(-1);
  const isWell = (last?.status ?? 500) < 400;
  const way = hops.length > 1 ? `It redirects to ${last?.url ?? ''}, which` : 'The site';
  return [isWell ? 'good' : 'warning', `${way} answers with status ${last?.status ?? 0}.`];
}

/** Only what bears on the first request: a fault in another field is not this one's. */
function requestFor(editing: Editing, url: string) {
  const { draft, project } = editing;
  const typed = Object.fromEntries(
    Object.entries(draft.typed).filter(([path]) =>
      /^(?:userAgent|obeyRobots|staging\..*)$/.test(path),
    ),
  );
  const settings = settingsOf({ ...editing, draft: { typed, otherSettings: '' } });
  return { ...settings, project: project?.id, startUrls: [url], render: false };
}

export function StartUrlField({ editing }: { editing: Editing }) {
  const typed = startUrlOf(editing);
  const read = readTypedUrl(typed);
  const isWhole = 'url' in read && /\.\w{2,}$|\d$|\]$|^localhost$/.test(new URL(read.url).host);
  const body = isWhole ? requestFor(editing, read.url) : null;
  const { value, error } = useData<Verdict>(
    async (signal) => {
      if (typed.trim() === '') return ['', 'Such as example.com. All else is optional.'];
      await typingPause(PAUSE_MS, signal);
      if ('problem' in read) return ['error', `${read.problem.replace(/^the/, 'The')}.`];
      if (body === null) return ['warning', 'That is not a whole address yet.'];
      const [check] = (await api('POST /audits/validate', { body, signal })).startChecks;
      return check ? verdictOn(check) : ['warning', 'The site is slow to answer.'];
    },
    [typed, body],
  );
  const [tone, text] = value ?? (error ? ['error', inLabels(error)?.message] : ['', 'Checking…']);
  return (
    <div class="start-url">
      <TextField
        label="Start URL"
        placeholder="https://example.com"
        value={typed}
        onChange={(startUrl) => editing.change({ startUrl })}
        error={tone === 'error' ? text : null}
        hint={
          <span class={tone} role="status">
            {tone !== 'error' && text}
          </span>
        }
      />
    </div>
  );
}
