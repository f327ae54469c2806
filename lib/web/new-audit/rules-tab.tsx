import { Control, Controls, Group } from './controls.js';
import type { Editing } from './draft.js';
import { UrlTester } from './url-tester.js';

export function RulesTab({ editing }: { editing: Editing }) {
  return (
    <div class="beside-trial">
      <div class="stack">
        <p class="hint">
          A pattern is a path's beginning (<code>/shop/</code>), has wildcards (<code>*.pdf</code>),
          or is a regular expression (<code>regex:[?&]sort=</code>).
        </p>
        <Controls editing={editing} paths={['include', 'exclude']} />
        <Controls editing={editing} paths={['crawlOnly', 'indexOnly']} />
        <Controls editing={editing} paths={['pinnedUrls', 'linkRegions']} />
        <Group title="Hosts">
          <Controls editing={editing} paths={['strategy', 'allowedDomains', 'deniedDomains']} />
        </Group>
        <Group title="Parameters">
          <Controls editing={editing} paths={['removeParams', 'ignoreParams', 'safeParams']} />
          <Controls editing={editing} paths={['skipParams', 'lowercase']} />
        </Group>
        <Control editing={editing} path="replace" />
        <Control editing={editing} path="segments" />
        <Control editing={editing} path="robotsTxt" />
      </div>
      <UrlTester editing={editing} />
    </div>
  );
}
