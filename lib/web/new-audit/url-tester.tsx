import { useState } from 'preact/hooks';
import { describeSkip, describeAdmission } from '../../report/skip-wording.js';
import type { UrlTest } from '../../scope/dry-run.js';
import { api } from '../api/client.js';
import { useData } from '../api/use-data.js';
import { TextField } from '../ui/field.js';
import { Failure } from '../ui/states.js';
import { trialOf, type Editing } from './draft.js';
import { inLabels } from './errors.js';
import { SETTINGS, type Path } from './fields.js';
import { typingPause } from './pause.js';

const VERDICTS: Record<UrlTest['verdict'], [tone: string, text: string]> = {
  crawl: ['good', 'Crawled'],
  'read-for-links': ['notice', 'Links only'],
  check: ['notice', 'Status only'],
  skip: ['warning', 'Skipped'],
};

function reasonOf(test: UrlTest): string {
  if (test.skip === null) return describeAdmission(test);
  const { reason, detail = null, sameAs = null, setting = '' } = test.skip;
  // Its second half names flags of the command.
  const why = describeSkip({ reason, detail, sameAs, setting: null }).replace(/; [^;]*$/, '.');
  return setting in SETTINGS ? `${why} See "${SETTINGS[setting as Path].label}".` : why;
}

export function UrlTester({ editing }: { editing: Editing }) {
  const [typed, setTyped] = useState('');
  const urls = typed.split('\n').filter((line) => line.trim() !== '');
  const { value, error } = useData(
    async (signal) => {
      if (urls.length === 0) return [];
      await typingPause(300, signal);
      const body = { ...(await trialOf(editing)), urls, render: false };
      return (await api('POST /rules/test', { body, signal })).items as UrlTest[];
    },
    [urls, editing.draft],
    { keep: true },
  );
  return (
    <div class="trial stack">
      <TextField
        label="Test URLs"
        rows={3}
        placeholder="/shop/tea?utm_source=mail"
        hint="One URL or path a line. No request is made, so the live robots.txt is not asked."
        value={typed}
        onChange={setTyped}
      />
      <Failure error={inLabels(error)} />
      <div class="stack" role="status">
        {value?.map((test, at) => (
          <div key={at}>
            <span class={`badge ${VERDICTS[test.verdict][0]}`}>{VERDICTS[test.verdict][1]}</span>{' '}
            <code>{test.rewritten}</code>
            <p class="hint">{reasonOf(test)}</p>
          </div>
        ))}
      </div>
    </div>
  );
}
