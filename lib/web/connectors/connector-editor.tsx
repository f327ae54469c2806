import { useState } from 'preact/hooks';
import { api, type Reply } from '../api/client.js';
import type { Connector } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { connectorPath, connectorsPath } from '../paths.js';
import { navigate } from '../router.js';
import { binderOf } from '../ui/binder.js';
import { Button } from '../ui/button.js';
import { Choices } from '../ui/choices.js';
import { CheckField, Form, SelectField, TextField } from '../ui/field.js';
import { Section } from '../ui/page.js';
import { Callout, Empty, Failure } from '../ui/states.js';
import { connectorDraftOf, definitionOf, SELECTOR_TYPES } from './connector-draft.js';
import { EntityTable } from './entity-table.js';
import { FieldRows } from './field-rows.js';

type Previewed = Reply<'POST /projects/{project}/connector-preview'>;

const FILE_TYPES = [
  ['html', 'Pages'],
  ['pdf', 'PDFs'],
] as const;
const PAGE_TYPES = [
  ['detail', 'One entity'],
  ['list', 'A list of entities'],
] as const;

function Preview({ items, problems, isStale }: Previewed & { isStale: boolean }) {
  const lead = isStale
    ? 'The form has changed since. Preview it again.'
    : 'The first few entities from the latest crawl. Nothing is stored.';
  return (
    <Section title="Preview" lead={lead}>
      {problems.length > 0 && (
        <Callout tone="warning">
          <p class="lines">{problems.join('\n')}</p>
        </Callout>
      )}
      {items.length === 0 ? (
        <Empty title="No page gave an entity">
          <p>Loosen the URL patterns, or check the selector of an item.</p>
        </Empty>
      ) : (
        <EntityTable entities={items} />
      )}
    </Section>
  );
}

interface EditorProps {
  project: string;
  /** Undefined for a new one. */
  connector?: Connector;
  takenNames: string[];
  onSaved: () => void;
}

export function ConnectorEditor({ project, connector, takenNames, onSaved }: EditorProps) {
  const [draft, setDraft] = useState(() => connectorDraftOf(connector));
  const [previewed, setPreviewed] = useState<(Previewed & { of: string }) | null>(null);
  const bind = binderOf(draft, setDraft);
  const body = definitionOf(draft);
  const { run, isBusy, error } = useAction(async (step: 'preview' | 'save') => {
    if (step === 'preview') {
      const reply = await api('POST /projects/{project}/connector-preview', {
        params: { project },
        body,
      });
      return setPreviewed({ ...reply, of: JSON.stringify(body) });
    }
    const name = draft.name.trim();
    // The API would replace it without a word.
    if (connector === undefined && takenNames.includes(name))
      throw new Error(`There is a connector ${name} already. Choose another name.`);
    await api('PUT /projects/{project}/connectors/{connector}', {
      params: { project, connector: name },
      body,
    });
    onSaved();
    navigate(connectorPath(project, name));
  });
  return (
    <>
      <Section title={connector ? `Edit ${connector.name}` : 'New connector'}>
        <div class="card padded">
          <Form onSubmit={() => run('save')}>
            <div class="columns">
              {connector === undefined && (
                <TextField label="Name" required placeholder="products" {...bind('name')} />
              )}
              <SelectField label="Each page gives" options={PAGE_TYPES} {...bind('pageType')} />
              <Choices legend="Read" options={FILE_TYPES} {...bind('fileTypes')} />
            </div>
            {draft.pageType === 'list' && (
              <div class="columns">
                <SelectField
                  label="Find each item by"
                  options={SELECTOR_TYPES}
                  {...bind('containerType')}
                />
                <TextField
                  label="Selector of one item"
                  required
                  placeholder="li.product"
                  {...bind('container')}
                />
              </div>
            )}
            <div class="columns">
              <TextField
                label="Only these URLs"
                rows={2}
                placeholder="/products/"
                hint="One pattern a line. Empty takes all."
                {...bind('include')}
              />
              <TextField
                label="But not these"
                rows={2}
                hint="One pattern a line."
                {...bind('exclude')}
              />
            </div>
            <FieldRows {...bind('fields')} />
            <div class="columns">
              <TextField
                label="Field that identifies an entity"
                hint="Such as a SKU. Without one, its URL does."
                {...bind('idField')}
              />
            </div>
            <CheckField label="Run it after every crawl" {...bind('runsAfterCrawls')} />
            <Failure error={error} />
            <div class="actions">
              <Button submit kind="primary" busy={isBusy}>
                Save the connector
              </Button>
              <Button busy={isBusy} onClick={() => run('preview')}>
                Preview
              </Button>
              <a
                class="button quiet"
                href={connector ? connectorPath(project, connector.name) : connectorsPath(project)}
              >
                Go back
              </a>
            </div>
          </Form>
        </div>
      </Section>
      <div aria-live="polite">
        {previewed && <Preview {...previewed} isStale={previewed.of !== JSON.stringify(body)} />}
      </div>
    </>
  );
}
