import { formatNumber } from '../../audit/format.js';
import { Prose } from '../../report/html/text.js';
import { api, type Reply } from '../api/client.js';
import { useMe } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { binderOf } from '../ui/binder.js';
import { Facts, type Fact } from '../ui/facts.js';
import { TextField } from '../ui/field.js';
import { linesOf } from '../ui/lines.js';
import { Page, Section } from '../ui/page.js';
import { SaveForm } from '../ui/save-form.js';
import { Callout, Loaded } from '../ui/states.js';

type Exclusions = Reply<'GET /installation/exclusions'>;

function draftOf({ excludedExternalHosts, excludedExternalPaths }: Exclusions) {
  return { hosts: excludedExternalHosts.join('\n'), paths: excludedExternalPaths.join('\n') };
}

async function save({ hosts, paths }: ReturnType<typeof draftOf>) {
  const body = { excludedExternalHosts: linesOf(hosts), excludedExternalPaths: linesOf(paths) };
  return draftOf(await api('PATCH /installation/exclusions', { body }));
}

function ExclusionForm({ exclusions }: { exclusions: Exclusions }) {
  const { whyReadOnly } = exclusions;
  return (
    <>
      {whyReadOnly !== null && (
        <Callout tone="notice">
          <Prose text={whyReadOnly} />
        </Callout>
      )}
      <SaveForm
        initial={draftOf(exclusions)}
        save={save}
        verb="Save the exclusions"
        readOnly={whyReadOnly !== null}
      >
        {(draft, onChange) => {
          const bind = binderOf(draft, onChange);
          return (
            <div class="columns">
              <TextField
                label="Excluded hosts"
                rows={6}
                hint="One a line, such as linkedin.com. A root domain takes in its subdomains."
                {...bind('hosts')}
              />
              <TextField
                label="Excluded paths"
                rows={6}
                hint="One a line, such as /sharer. It may stand anywhere in the path or query."
                {...bind('paths')}
              />
            </div>
          );
        }}
      </SaveForm>
    </>
  );
}

export function Installation() {
  const { maxPages, formMaxPages, canRender, allowPrivate, regions } = useMe().limits;
  const data = useData((signal) => api('GET /installation/exclusions', { signal }), []);
  const inTheForm =
    formMaxPages < maxPages
      ? `${formatNumber(formMaxPages)} here, and ${formatNumber(maxPages)} through the API`
      : formatNumber(maxPages);
  const facts: Fact[] = [
    ['Pages in an audit', `Up to ${inTheForm}`],
    ['JavaScript rendering', canRender ? 'Available' : 'Not available: the server has no browser'],
    ['Private hosts, ports and http', allowPrivate ? 'Allowed' : 'Not allowed'],
    ['Crawls from', ["The server's own location", ...regions].join(', ')],
  ];
  return (
    <Page title="Installation" lead="What holds for every account and project on this server.">
      <Section
        title="External links that are never checked"
        lead="For sites that block crawlers, or should not be asked. A project can add its own."
      >
        <Loaded data={data}>{(exclusions) => <ExclusionForm exclusions={exclusions} />}</Loaded>
      </Section>
      <Section title="Limits" lead="The operator sets these when starting or deploying Legwork.">
        <div class="card padded">
          <Facts facts={facts} />
        </div>
      </Section>
    </Page>
  );
}
