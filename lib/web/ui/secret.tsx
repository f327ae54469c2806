import { useState } from 'preact/hooks';
import { useAction } from '../api/use-action.js';
import { Button } from './button.js';
import { Dialog } from './dialog.js';
import { Field } from './field.js';

interface SecretProps {
  title: string;
  label: string;
  secret: string;
  onClose: () => void;
}

/** For what the API shows only once. */
export function SecretDialog({ title, label, secret, onClose }: SecretProps) {
  const [isCopied, setCopied] = useState(false);
  const copy = useAction(async () => {
    await navigator.clipboard.writeText(secret);
    setCopied(true);
  });
  const error = copy.error && 'The browser did not allow that. Select the text, and copy it.';
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="stack">
        <Field label={label} hint="Copy it now. It is not shown again." error={error}>
          {(control) => (
            <textarea
              {...control}
              class="secret"
              readOnly
              rows={2}
              value={secret}
              onFocus={({ currentTarget }) => currentTarget.select()}
            />
          )}
        </Field>
        <div class="actions end">
          <Button onClick={copy.run}>{isCopied ? 'Copied' : 'Copy'}</Button>
          <Button kind="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
