import { useState } from 'preact/hooks';
import { readTypedUrl } from '../../settings/url-as-typed.js';
import { api } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Button } from '../ui/button.js';
import { Field, TextField } from '../ui/field.js';
import { Callout, Failure } from '../ui/states.js';
import { Control } from './controls.js';
import { startUrlOf, type Editing, type UploadedList } from './draft.js';

const REJECTED_SHOWN = 5;

function Receipt({ list, onRemove }: { list: UploadedList; onRemove: () => void }) {
  const { name, urlCount, note, rejectedCount, rejectedRows } = list;
  return (
    <Callout tone={rejectedCount > 0 ? 'warning' : 'good'}>
      <p>
        <b>{name}</b> has {urlCount.toLocaleString('en')} {urlCount === 1 ? 'URL' : 'URLs'}. {note}
      </p>
      {rejectedCount > 0 && <p>Rows that are left out: {rejectedCount.toLocaleString('en')}.</p>}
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
    editing.change({ list: { ...(await api('POST /lists', { query, file })), name: file.name } });
  });
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    if (file) upload.run(file);
    // So that the same file can be chosen again, with another column.
    currentTarget.value = '';
  };
  const { list } = editing.draft;
  if (list) return <Receipt list={list} onRemove={() => editing.change({ list: undefined })} />;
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
    </>
  );
}
