import { api, ApiError } from '../api/client.js';
import { dropLinkedKey, storeKey } from '../api/key.js';
import { useMe } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { Button } from '../ui/button.js';
import { ConfirmDialog } from '../ui/dialog.js';
import { Callout } from '../ui/states.js';

/** Anyone can send a link, so one with another key never replaces a working key unasked. */
export function SignInLink({ linked }: { linked: string }) {
  const me = useMe();
  const { value: other, error } = useData(
    (signal) => api('GET /me', { key: linked, signal }),
    [linked],
  );
  if (error !== undefined) {
    const isRefused = error instanceof ApiError && error.code === 'unauthorized';
    return (
      <div class="link-notice no-print">
        <Callout tone="warning">
          <div class="actions">
            <p>
              {isRefused ? 'That sign-in link no longer works.' : error.message} You are still
              signed in as <bdi>{me.holder.name}</bdi>.
            </p>
            <Button small onClick={dropLinkedKey}>
              Dismiss
            </Button>
          </div>
        </Callout>
      </div>
    );
  }
  if (other === undefined) return null;
  return (
    <ConfirmDialog
      title="Sign in with another key?"
      verb="Switch to that key"
      onConfirm={() => Promise.resolve(storeKey(linked))}
      onClose={dropLinkedKey}
    >
      <p>
        You are signed in as <bdi>{me.holder.name}</bdi>, in the account “{me.account}”. The link
        holds the key of <bdi>{other.holder.name}</bdi>, in the account “{other.account}”.
      </p>
      <p>
        Others in that account can see what you enter there. This browser forgets your present key.
      </p>
    </ConfirmDialog>
  );
}
