import { useState } from 'preact/hooks';
import { api } from '../api/client.js';
import { storeKey } from '../api/key.js';
import { useAction } from '../api/use-action.js';
import { Button } from '../ui/button.js';
import { Form, TextField } from '../ui/field.js';
import { Page } from '../ui/page.js';
import { Callout } from '../ui/states.js';

export function SignIn({ wasRefused }: { wasRefused: boolean }) {
  const [typed, setTyped] = useState('');
  const { run, isBusy, error } = useAction(async () => {
    const key = typed.trim();
    if (!/^lw_\w+$/.test(key)) throw new Error('A key begins with lw_. Paste all of it.');
    await api('GET /me', { key });
    storeKey(key);
  });
  return (
    <main class="sign-in card" tabIndex={-1}>
      <p class="logo">Legwork</p>
      <Page title="Sign in" lead="Find what keeps a site out of search engines.">
        {wasRefused && (
          <Callout tone="warning">
            That key or link no longer works. A link lasts until Legwork starts again.
          </Callout>
        )}
        <Form onSubmit={run}>
          <TextField
            label="API key"
            type="password"
            placeholder="lw_…"
            required
            value={typed}
            onChange={setTyped}
            error={error?.message}
          />
          <Button submit kind="primary" busy={isBusy}>
            Sign in
          </Button>
        </Form>
        <p class="hint">
          No key? Open the link that <code>legwork serve</code> printed, or ask whoever runs Legwork
          for one. The key stays in this browser until you sign out.
        </p>
      </Page>
    </main>
  );
}
