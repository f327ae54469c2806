// Filters beyond the toolbar's. Each is a parameter of the API, kept in the address as it is.
import { useState } from 'preact/hooks';
import { clipMiddle, inWords, readableUrl } from '../../../audit/format.js';
import { navigate, useLocation } from '../../router.js';
import { ConfirmDialog } from '../../ui/dialog.js';
import { SelectField, TextField } from '../../ui/field.js';
import { filtered } from '../filters.js';
import { URL_FIELD, usePageFields, type PageField } from './fields.js';

interface Test {
  words: string;
  parameter: string;
  /** The parameter's value, or with `takesValue`, what goes before the typed one. */
  prefix: string;
  takesValue?: boolean;
}

const UNITS: Record<string, string> = { bytes: 'In bytes.', responseMs: 'In milliseconds.' };

function testsOn({ name, type }: PageField): Test[] {
  const rule = name.slice(name.indexOf('.') + 1);
  const typed = (words: string, parameter: string, prefix = '') => ({
    words,
    parameter,
    prefix,
    takesValue: true,
  });
  if (name.startsWith('matches.')) {
    return [
      { words: 'is found', parameter: 'matched', prefix: rule },
      { words: 'is not found', parameter: 'notMatched', prefix: rule },
    ];
  }
  if (name.startsWith('extracted.')) {
    return [
      typed('contains', 'extractedContains', `${rule}=`),
      typed('is', 'extractedIs', `${rule}=`),
      { words: 'has a value', parameter: 'extractedPresent', prefix: rule },
      { words: 'is missing', parameter: 'extractedMissing', prefix: rule },
    ];
  }
  const presence = [
    { words: 'is missing', parameter: 'missing', prefix: name },
    { words: 'has a value', parameter: 'present', prefix: name },
  ];
  if (type === 'text')
    return [typed('contains', `${name}Contains`), typed('is', name), ...presence];
  if (type === 'number')
    return [typed('is at least', `${name}Min`), typed('is at most', `${name}Max`), ...presence];
  return name === 'h1' || name === 'hreflang' ? presence : [];
}

export function ConditionDialog({ onClose }: { onClose: () => void }) {
  const fields = [URL_FIELD, ...usePageFields()].filter((field) => testsOn(field).length > 0);
  const { query } = useLocation();
  const [name, setName] = useState('title');
  const [words, setWords] = useState('');
  const [value, setValue] = useState('');
  const field = fields.find((each) => each.name === name) ?? URL_FIELD;
  const tests = testsOn(field);
  const test = tests.find((each) => each.words === words) ?? (tests[0] as Test);
  const onConfirm = () => {
    const { parameter, prefix, takesValue } = test;
    // Only a parameter that names its field in its value can be given twice.
    const others = prefix === '' ? [] : query.getAll(parameter);
    navigate(
      filtered({ [parameter]: [...new Set([...others, prefix + (takesValue ? value : '')])] }),
    );
    return Promise.resolve();
  };
  return (
    <ConfirmDialog title="Add a condition" verb="Add" onConfirm={onConfirm} onClose={onClose}>
      <SelectField
        label="Field"
        value={name}
        onChange={setName}
        options={fields.map((each) => [each.name, each.title])}
      />
      <SelectField
        label="Test"
        value={test.words}
        onChange={setWords}
        options={tests.map((each) => [each.words, each.words])}
      />
      {test.takesValue && (
        <TextField
          label="Value"
          hint={UNITS[name]}
          type={field.type === 'number' ? 'number' : 'text'}
          required
          value={value}
          onChange={setValue}
        />
      )}
    </ConfirmDialog>
  );
}

function wordsFor(fields: PageField[], parameter: string, value: string): string {
  for (const field of fields) {
    const test = testsOn(field).find(
      ({ prefix, takesValue, ...each }) =>
        each.parameter === parameter && (takesValue ? value.startsWith(prefix) : value === prefix),
    );
    if (test) return `${field.title} ${test.words} ${value.slice(test.prefix.length)}`.trim();
  }
  const plain = value === 'true' ? 'yes' : value === 'false' ? 'no' : readableUrl(value);
  return `${inWords(parameter)}: ${plain}`;
}

/** Each of `conditions` as a link that removes it. */
export function ConditionChips({ conditions }: { conditions: [string, string][] }) {
  const fields = [URL_FIELD, ...usePageFields()];
  const { query } = useLocation();
  return (
    <>
      {conditions.map(([parameter, value]) => {
        const words = clipMiddle(wordsFor(fields, parameter, value), 80);
        const href = filtered({
          [parameter]: query.getAll(parameter).filter((each) => each !== value),
        });
        return (
          <a class="chip" href={href} aria-label={`Remove: ${words}`}>
            <bdi>{words}</bdi> <span aria-hidden="true">✕</span>
          </a>
        );
      })}
    </>
  );
}
