import { useRef } from 'preact/hooks';
import { binderOf } from '../ui/binder.js';
import { Button } from '../ui/button.js';
import { CheckField, SelectField, TextField } from '../ui/field.js';
import { fieldDraftOf, hasSelector, SELECTOR_TYPES, type FieldDraft } from './connector-draft.js';

const SOURCES = [
  ...SELECTOR_TYPES,
  ['URL', 'Its URL'],
  ['TITLE', 'Its title'],
  ['TEXT', 'Main text'],
  ['MARKDOWN', 'Main text as Markdown'],
  ['AUTHOR', "A PDF's author"],
  ['CREATED_AT', "A PDF's date"],
] as const;

const TAKES = [
  ['text', 'Text'],
  ['visible-text', 'Visible text'],
  ['html', 'HTML'],
  ['inner-html', 'Inner HTML'],
  ['attribute', 'An attribute'],
] as const;

export function FieldRows({
  value,
  onChange,
}: {
  value: FieldDraft[];
  onChange: (fields: FieldDraft[]) => void;
}) {
  const group = useRef<HTMLFieldSetElement>(null);
  const focusLast = (selector: string) =>
    setTimeout(() =>
      [...(group.current?.querySelectorAll<HTMLElement>(selector) ?? [])].at(-1)?.focus(),
    );
  const add = () => {
    onChange([...value, fieldDraftOf({ name: '', type: 'CSS' })]);
    focusLast('.field:first-child input');
  };
  const remove = (index: number) => {
    onChange(value.toSpliced(index, 1));
    focusLast('button');
  };
  const row = (field: FieldDraft, index: number) => {
    const bind = binderOf(field, (changed) => onChange(value.with(index, changed)));
    return (
      <div key={index} class="field-row" role="group" aria-label={`Field ${index + 1}`}>
        <TextField label="Field name" required {...bind('name')} />
        <SelectField label="From" options={SOURCES} {...bind('type')} />
        {hasSelector(field.type) && (
          <>
            <TextField label="Selector" required {...bind('selector')} />
            <SelectField label="Take" options={TAKES} {...bind('take')} />
            {field.take === 'attribute' && (
              <TextField label="Attribute" required {...bind('attribute')} />
            )}
            <CheckField label="All matches" {...bind('all')} />
          </>
        )}
        <Button kind="quiet" label={`Remove field ${index + 1}`} onClick={() => remove(index)}>
          Remove
        </Button>
      </div>
    );
  };
  return (
    <fieldset ref={group} class="stack">
      <legend>Fields</legend>
      {value.length === 0 && (
        <p class="hint">
          Without fields of your own, each entity gets its URL, title and main text.
        </p>
      )}
      {value.map(row)}
      <div class="actions">
        <Button small onClick={add}>
          Add a field
        </Button>
      </div>
    </fieldset>
  );
}
