import { useRef } from 'preact/hooks';
import { api } from '../api/client.js';
import { storeKey, useKey, useLinkedKey } from '../api/key.js';
import { MeContext } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { Loaded } from '../ui/states.js';
import { Frame } from './frame.js';
import { SignInLink } from './sign-in-link.js';
import { SignIn } from './sign-in.js';

function SignedIn({ onSignOut }: { onSignOut: () => void }) {
  // A link is the moment to learn that the stored key has stopped working.
  const linked = useLinkedKey();
  const data = useData((signal) => api('GET /me', { signal }), [linked], { keep: true });
  return (
    <Loaded data={data}>
      {(me) => (
        <MeContext.Provider value={me}>
          <Frame onSignOut={onSignOut}>
            {linked !== null && !data.isLoading && <SignInLink linked={linked} />}
          </Frame>
        </MeContext.Provider>
      )}
    </Loaded>
  );
}

export function App() {
  const key = useKey();
  const hadKey = useRef(false);
  if (key === null) return <SignIn wasRefused={hadKey.current} />;
  hadKey.current = true;
  const signOut = () => {
    hadKey.current = false;
    storeKey(null);
  };
  return <SignedIn key={key} onSignOut={signOut} />;
}
