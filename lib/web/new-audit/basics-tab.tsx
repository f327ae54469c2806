import { RENDER_TERMS } from '../../facts/render.js';
import { useMe } from '../api/me.js';
import { TextField } from '../ui/field.js';
import { Control, Controls, Group } from './controls.js';
import { projectNameOf, typedAt, type Editing } from './draft.js';
import { ListUpload } from './list-upload.js';

function JavaScript({ editing }: { editing: Editing }) {
  const isOn = typedAt(editing, 'render') === true;
  if (!useMe().limits.canRender && !isOn) {
    return <p class="hint">This server has no browser. Whoever runs Legwork can add one.</p>;
  }
  return (
    <>
      <Control editing={editing} path="render" />
      {isOn && (
        <>
          <div class="callout warning">
            <Control editing={editing} path="acceptRenderTerms" hint={RENDER_TERMS} />
          </div>
          <Controls
            editing={editing}
            paths={['renderViewport', 'renderWaitFor', 'renderWaitSeconds', 'renderBlock']}
          />
          <Control editing={editing} path="renderBlockTrackers" />
        </>
      )}
    </>
  );
}

export function BasicsTab({ editing }: { editing: Editing }) {
  const { draft, project, mostPages } = editing;
  const isFixed = useMe().projectId !== null;
  return (
    <>
      <div class="columns">
        <TextField
          label="Project"
          hint={
            project
              ? 'It exists: its settings are filled in.'
              : 'Its runs are compared with each other.'
          }
          placeholder={projectNameOf(draft) || "The site's name"}
          value={draft.project ?? ''}
          disabled={isFixed}
          onChange={(name) => editing.change({ project: name })}
        />
        <Control
          editing={editing}
          path="maxPages"
          placeholder={String(mostPages)}
          hint={`At most ${mostPages.toLocaleString('en')}, unless whoever runs Legwork raises that.`}
        />
        <Control editing={editing} path="maxDepth" />
        <Control editing={editing} path="speed" />
      </div>
      <Group title="More sources">
        <Controls editing={editing} paths={['startUrls', 'sitemapUrls', 'feedUrls']} />
        <ListUpload editing={editing} />
      </Group>
      <Group title="JavaScript">
        <JavaScript editing={editing} />
      </Group>
    </>
  );
}
