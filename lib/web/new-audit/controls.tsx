import type { ComponentChildren } from 'preact';
import { Button } from '../ui/button.js';
import { CheckField, SelectField, TextField } from '../ui/field.js';
import { typedAt, type Editing } from './draft.js';
import { SETTINGS, type Path, type Setting } from './fields.js';
import type { Row, Typed } from './values.js';

export function Group(props: {
  title: string;
  hint?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <fieldset class="setting-group">
      <legend>{props.title}</legend>
      <div class="stack">
        {props.hint && <p class="hint">{props.hint}</p>}
        {props.children}
      </div>
    </fieldset>
  );
}

function Rows(props: {
  setting: Setting & { kind: 'rows' };
  rows: Row[];
  error: string | undefined;
  onChange: (rows: Row[]) => void;
}) {
  const { setting, rows, error, onChange } = props;
  const { label, hint, noun, parts } = setting;
  const blank = Object.fromEntries(parts.map(({ key, options }) => [key, options?.[0]?.[0] ?? '']));
  return (
    <Group title={label} hint={hint}>
      {rows.map((row, at) => (
        <div key={at} class="rule-row" role="group" aria-label={`${noun} ${at + 1}`}>
          {parts.map(({ key, label, options, placeholder }) => {
            const set = (text: string) => onChange(rows.with(at, { ...row, [key]: text }));
            const bound = { label, value: row[key] ?? '', onChange: set };
            return options ? (
              <SelectField key={key} {...bound} options={options} />
            ) : (
              <TextField key={key} {...bound} placeholder={placeholder} />
            );
          })}
          <Button
            kind="quiet"
            label={`Remove ${noun} ${at + 1}`}
            onClick={() => onChange(rows.toSpliced(at, 1))}
          >
            Remove
          </Button>
        </div>
      ))}
      {error && <p class="hint error">{error}</p>}
      <div>
        <Button small onClick={() => onChange([...rows, blank])}>
          Add {noun}
        </Button>
      </div>
    </Group>
  );
}

const HEIGHTS: Partial<Record<Setting['kind'], number>> = { lines: 3, pairs: 2, document: 4 };

export function Control(props: {
  editing: Editing;
  path: Path;
  hint?: string;
  placeholder?: string;
}) {
  const { editing, path } = props;
  const setting: Setting = SETTINGS[path];
  const typed = typedAt(editing, path);
  const onChange = (value: Typed) =>
    editing.change({ typed: { ...editing.draft.typed, [path]: value } });
  const error = editing.errors[path];
  const bound = { label: setting.label, hint: props.hint ?? setting.hint, error, onChange };
  if (setting.kind === 'rows')
    return <Rows {...{ setting, error, onChange }} rows={typed as Row[]} />;
  if (typeof typed !== 'string') return <CheckField {...bound} value={typed === true} />;
  if (setting.kind === 'choice')
    return <SelectField {...bound} value={typed} options={setting.options} />;
  const usual = typeof setting.byDefault === 'object' ? undefined : String(setting.byDefault);
  return (
    <TextField
      {...bound}
      value={typed}
      type={setting.kind === 'secret' ? 'password' : 'text'}
      rows={HEIGHTS[setting.kind]}
      placeholder={props.placeholder ?? setting.placeholder ?? usual}
    />
  );
}

/** Side by side, as far as they fit. */
export function Controls({ editing, paths }: { editing: Editing; paths: Path[] }) {
  return (
    <div class="columns">
      {paths.map((path) => (
        <Control key={path} editing={editing} path={path} />
      ))}
    </div>
  );
}
