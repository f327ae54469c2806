import { useState } from 'preact/hooks';
import { clip, countOf, formatNumber } from '../../audit/format.js';
import { readTypedUrl } from '../../settings/url-as-typed.js';
import { api } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Button } from '../ui/button.js';
import { saveBlob } from '../ui/download.js';
import { Field, TextField } from '../ui/field.js';
import { linesOf } from '../ui/lines.js';
import { Callout, Failure } from '../ui/states.js';
import { Control } from './controls.js';
import { startUrlOf, typedAt, type Editing, type UploadedList } from './draft.js';
import { packed } from './long-list.js';

const REJECTED_SHOWN = 5;
/** More are slow to lay out, and nobody edits them in three rows. */
const MOST_LINES_SHOWN = 1000;

function OverTheLimit({ editing, count }: { editing: Editing; count: number }) {
  const limit = Number(typedAt(editing, 'maxPages')) || editing.mostPages;
  if (count <= limit) return null;
  return (
    <Callout tone="warning">
      The list has {countOf(count, 'URL')}, but the page limit is {formatNumber(limit)}. The audit
      will stop there, as a partial one.
    </Callout>
  );
}

function LongList({ editing, urls }: { editing: Editing; urls: string[] }) {
  const remove = () => editing.change({ typed: { ...editing.draft.typed, listUrls: '' } });
  return (
    <Callout tone={editing.errors.listUrls ? 'error' : 'notice'}>
      <p>
        <b>URLs to crawl</b>: {formatNumber(urls.length)}, beginning with{' '}
        <bdi class="url">{clip(urls[0] ?? '', 100)}</bdi>. To change so many, download them, remove
        the list, and upload your file.
      </p>
      <div class="actions">
        <Button small onClick={() => saveBlob([urls.join('\n')], 'urls.txt')}>
          Download the list
        </Button>
        <Button small onClick={remove}>
          Remove the list
        </Button>
      </div>
    </Callout>
  );
}

function Receipt({ list, onRemove }: { list: UploadedList; onRemove: () => void }) {
  const { name, urlCount, note, rejectedCount, rejectedRows } = list;
  return (
    <Callout tone={rejectedCount > 0 ? 'warning' : 'good'}>
      <p>
        <b>{name}</b> has {countOf(urlCount, 'URL')}. {note}
      </p>
      {rejectedCount > 0 && <p>Rows that are left out: {formatNumber(rejectedCount)}.</p>}
      {rejectedRows.slice(0, REJECTED_SHOWN).map(({ place, text, problem }) => (
        <p key={place} class="hint">
          {place}: <code>{text}</code> ({problem})
        </p>
      ))}
      <Button small onClick={onRemove}>
        Remove the list
      </Button>
    </Callout>
  );
}

export function ListUpload({ editing }: { editing: Editing }) {
  const [column, setColumn] = useState('');
  const upload = useAction(async (file: File) => {
    const start = readTypedUrl(startUrlOf(editing));
    const query = { name: file.name, column, base: 'url' in start ? start.url : undefined };
    const receipt = await api('POST /lists', { query, file: await packed(file) });
    editing.change({ list: { ...receipt, name: file.name } });
  });
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    if (file) upload.run(file);
    // So that the same file can be chosen again, with another column.
    currentTarget.value = '';
  };
  const { list } = editing.draft;
  const urls = linesOf(typedAt(editing, 'listUrls') as string);
  const overTheLimit = <OverTheLimit editing={editing} count={list?.urlCount ?? urls.length} />;
  if (list !== undefined || urls.length > MOST_LINES_SHOWN) {
    return (
      <>
        {list ? (
          <Receipt list={list} onRemove={() => editing.change({ list: undefined })} />
        ) : (
          <LongList editing={editing} urls={urls} />
        )}
        {overTheLimit}
      </>
    );
  }
  return (
    <>
      <div class="columns">
        <Control editing={editing} path="listUrls" />
        <Field
          label="Or upload a list"
          hint={upload.isBusy ? 'Reading…' : 'CSV, TSV, text or xlsx.'}
        >
          {(control) => <input {...control} type="file" onChange={onChange} />}
        </Field>
        <TextField
          label="Its column of URLs"
          hint="A header or a number."
          placeholder="Found by itself"
          value={column}
          onChange={setColumn}
        />
      </div>
      <Failure error={upload.error} />
      {overTheLimit}
    </>
  );
}
