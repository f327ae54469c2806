import { useMe } from '../api/me.js';
import { SelectField, TextField } from '../ui/field.js';
import { Control, Controls, Group } from './controls.js';
import type { Editing } from './draft.js';

export function AdvancedTab({ editing }: { editing: Editing }) {
  const { draft, project, change } = editing;
  const { regions } = useMe().limits;
  return (
    <>
      <Controls editing={editing} paths={['userAgent', 'concurrency', 'pageTimeoutSeconds']} />
      {regions.length > 0 && (
        <SelectField
          label="Crawl from"
          value={draft.region ?? project?.region ?? ''}
          options={[
            ['', "The server's own region"],
            ...regions.map((each) => [each, each] as const),
          ]}
          onChange={(region) => change({ region })}
        />
      )}
      <Group title="What is requested">
        <Controls
          editing={editing}
          // prettier-ignore
          paths={['external', 'resources', 'sitemaps', 'probes', 'followNofollow', 'crawlCanonicals', 'crawlHreflang', 'cookies', 'trustLastmod', 'obeyRobots']}
        />
      </Group>
      <Group title="What is read">
        <Controls
          editing={editing}
          paths={['purpose', 'fileTypes', 'language', 'mainContentSelector']}
        />
      </Group>
      <Group
        title="A staging site"
        hint="These are stored encrypted, and sent only to the start URL's origin."
      >
        <Controls
          editing={editing}
          paths={['staging.basicAuth.user', 'staging.basicAuth.password', 'staging.productionHost']}
        />
        <Controls editing={editing} paths={['staging.headers', 'staging.cookies']} />
        <Control editing={editing} path="staging.setAsideBlocks" />
      </Group>
      <TextField
        label="Other settings"
        rows={2}
        placeholder='{"thresholds": {"titleColumns": 60}}'
        hint={
          <>
            As JSON: thresholds, severities, a migration and the rest of{' '}
            <a href="/v1/reference" target="_blank">
              the API's settings
            </a>
            .
          </>
        }
        value={draft.otherSettings}
        onChange={(otherSettings) => change({ otherSettings })}
      />
    </>
  );
}
