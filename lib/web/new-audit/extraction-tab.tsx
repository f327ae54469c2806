import { useState } from 'preact/hooks';
import { readTypedUrl } from '../../settings/url-as-typed.js';
import { api, type Reply } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Button } from '../ui/button.js';
import { TextField } from '../ui/field.js';
import { Callout, Failure } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { Control } from './controls.js';
import { settingsOf, startUrlOf, type Editing } from './draft.js';
import { inLabels } from './errors.js';
import { textOf } from './values.js';

type Tried = Reply<'POST /extract'>;

const shown = (value: unknown) => textOf(value, '\n') || 'Nothing found';

function Outcome({ tried }: { tried: Tried }) {
  if (tried.problem !== null) return <Callout tone="warning">{tried.problem}</Callout>;
  const rows: [string, string][] = [
    ['Page', `${tried.url} (status ${tried.status ?? 0})`],
    ['Title', shown(tried.title)],
  ];
  for (const [name, value] of Object.entries(tried.extracted)) rows.push([name, shown(value)]);
  for (const [name, count] of Object.entries(tried.matches)) rows.push([name, `Count: ${count}`]);
  for (const { name, detail } of tried.extractionProblems ?? []) rows.push([name, detail]);
  return (
    <Table
      label="What the page gives"
      rows={rows}
      columns={[
        { title: 'Name', cell: ([name]) => name },
        { title: 'Value', kind: 'wide', cell: ([, text]) => <span class="lines">{text}</span> },
      ]}
    />
  );
}

function PageTrial({ editing }: { editing: Editing }) {
  const [typed, setTyped] = useState('');
  const [tried, setTried] = useState<Tried>();
  const startUrl = startUrlOf(editing).trim();
  const trial = useAction(async () => {
    setTried(undefined);
    const start = readTypedUrl(startUrl);
    const asked = typed.trim() || startUrl;
    if (asked === '') throw new Error('Give the page to try.');
    const url = asked.startsWith('/') && 'url' in start ? new URL(asked, start.url).href : asked;
    const body = { ...settingsOf(editing), project: editing.project?.id, url };
    setTried(await api('POST /extract', { body }));
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter') return;
    // It would start the audit.
    event.preventDefault();
    trial.run();
  };
  return (
    <div class="trial stack">
      <div class="rule-row" onKeyDown={onKeyDown}>
        <TextField
          label="Try on one page"
          placeholder={startUrl || 'A URL'}
          value={typed}
          onChange={setTyped}
        />
        <Button busy={trial.isBusy} onClick={trial.run}>
          Try
        </Button>
      </div>
      <Failure error={inLabels(trial.error)} />
      <div aria-live="polite">{tried && <Outcome tried={tried} />}</div>
    </div>
  );
}

export function ExtractionTab({ editing }: { editing: Editing }) {
  return (
    <>
      <Control editing={editing} path="extractions" />
      <Control editing={editing} path="matches" />
      <PageTrial editing={editing} />
    </>
  );
}
