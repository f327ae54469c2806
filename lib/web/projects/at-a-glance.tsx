import type { ComponentChildren } from 'preact';
import { countOf } from '../../audit/format.js';
import { api } from '../api/client.js';
import type { Alerts, Project, Schedule } from '../api/types.js';
import { useData } from '../api/use-data.js';
import { projectPath } from '../paths.js';
import { recurrenceOf, schedulesOf } from '../schedules/schedules.js';
import { Facts, type Fact } from '../ui/facts.js';
import { Loaded } from '../ui/states.js';
import { Time } from '../ui/time.js';
import { settingsInWords } from './settings-wording.js';

const FACTS_SHOWN = 5;

function Glance(props: {
  title: string;
  link: string;
  href: string;
  facts: Fact[];
  children: ComponentChildren;
}) {
  const { title, link, href, facts, children } = props;
  return (
    <section class="card padded glance">
      <div>
        <h2>{title}</h2>
        <a class="no-print" href={href}>
          {link}
        </a>
      </div>
      {facts.length > 0 ? (
        <Facts facts={facts.slice(0, FACTS_SHOWN)} />
      ) : (
        <p class="muted">{children}</p>
      )}
    </section>
  );
}

function alertFacts({ enabled, recipients, webhooks, findings }: Alerts): Fact[] {
  if (!enabled) return [];
  const [first = 'Nobody', ...others] = recipients;
  return [
    ['State', 'On'],
    ['Mail to', others.length > 0 ? `${first} and ${countOf(others.length, 'other')}` : first],
    ['Webhooks', webhooks.map(({ name }) => name).join(', ') || 'None'],
    ['New findings', findings.slice(0, FACTS_SHOWN).join(', ') || 'None'],
  ];
}

function scheduleFacts({ nextRunAt }: Project, schedules: Schedule[]): Fact[] {
  if (nextRunAt === null) return [];
  const active = schedules.filter(({ state }) => state === 'active');
  const facts: Fact[] = [
    ['Next run', <Time at={nextRunAt} />],
    ['Runs', active.map(recurrenceOf).join('; ')],
  ];
  if (active.some(({ settingsAreOutdated }) => settingsAreOutdated)) {
    facts.push(['Settings', <span class="warning">Older than the project's</span>]);
  }
  return facts;
}

export function AtAGlance({ project }: { project: Project }) {
  const { id } = project;
  const data = useData(
    (signal) =>
      Promise.all([
        api('GET /projects/{project}/alerts', { params: { project: id }, signal }),
        schedulesOf(id, signal),
      ]),
    [id],
  );
  const at = projectPath(id);
  return (
    <Loaded data={data}>
      {([alerts, schedules]) => (
        <div class="glances">
          <Glance
            title="Schedule"
            link="All schedules"
            href={`${at}/schedules`}
            facts={scheduleFacts(project, schedules)}
          >
            Not scheduled. A schedule finds regressions before search engines do.
          </Glance>
          <Glance
            title="Alerts"
            link="Alert settings"
            href={`${at}/alerts`}
            facts={alertFacts(alerts)}
          >
            Off. Switch them on to hear when a run finds the site worse.
          </Glance>
          <Glance
            title="Crawl settings"
            link="All settings"
            href={`${at}/settings`}
            facts={settingsInWords(project.settings)}
          >
            None yet. Edit the crawl settings to give it a start URL.
          </Glance>
        </div>
      )}
    </Loaded>
  );
}
