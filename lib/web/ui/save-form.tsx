import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useAction } from '../api/use-action.js';
import { Button } from './button.js';
import { Form } from './field.js';
import { Failure } from './states.js';

interface SaveFormProps<Draft> {
  initial: Draft;
  /** Returns the draft as it was stored. */
  save: (draft: Draft) => Promise<Draft>;
  verb: string;
  readOnly?: boolean;
  children: (draft: Draft, onChange: (draft: Draft) => void) => ComponentChildren;
}

/** A card of fields that are saved together. It says so until the next edit. */
export function SaveForm<Draft>({ initial, save, verb, readOnly, children }: SaveFormProps<Draft>) {
  const [draft, setDraft] = useState(initial);
  const [saved, setSaved] = useState<Draft | undefined>(undefined);
  const { run, isBusy, error } = useAction(async () => {
    const stored = await save(draft);
    // What was typed meanwhile stays.
    setDraft((present) => (present === draft ? stored : present));
    setSaved(stored);
  });
  return (
    <div class="card padded">
      <Form onSubmit={run}>
        <fieldset class="stack" disabled={readOnly}>
          {children(draft, setDraft)}
        </fieldset>
        <Failure error={error} />
        {!readOnly && (
          <div class="actions">
            <Button submit kind="primary" busy={isBusy}>
              {verb}
            </Button>
            <span class="hint good" role="status">
              {saved === draft && !error && 'Saved'}
            </span>
          </div>
        )}
      </Form>
    </div>
  );
}
