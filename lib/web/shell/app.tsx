import { useRef } from 'preact/hooks';
import { api } from '../api/client.js';
import { storeKey, useKey } from '../api/key.js';
import { MeContext } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { Loaded } from '../ui/states.js';
import { Frame } from './frame.js';
import { SignIn } from './sign-in.js';

function SignedIn({ onSignOut }: { onSignOut: () => void }) {
  const data = useData((signal) => api('GET /me', { signal }), []);
  return (
    <Loaded data={data}>
      {(me) => (
        <MeContext.Provider value={me}>
          <Frame onSignOut={onSignOut} />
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
