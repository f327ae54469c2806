import { FindingItem } from '../../report/html/findings.js';
import { Crawled } from '../../report/html/text.js';
import type { MuteRule } from '../../settings/checks/findings.js';
import { useMe } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { DialogButton } from '../ui/dialog.js';
import { Section } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { PagedList, useRows } from './listing.js';
import { muteRulesOf, without } from './mute-rules.js';
import { RuleDialog } from './muting.js';
import { useHref, useOutline, useRun } from './run.js';
import { asShown } from './shown-finding.js';

function Rules({ rules }: { rules: MuteRule[] }) {
  const { progress } = useRun().audit;
  const { checks } = useOutline();
  const titleOf = ({ code }: MuteRule) =>
    code ? (checks.get(code)?.title ?? code) : 'Every check';
  const whereOf = ({ urls }: MuteRule) => urls?.join(', ').replaceAll('exact:', '') ?? 'Everywhere';
  const unmute: Column<MuteRule> = {
    title: 'Actions',
    kind: 'buttons',
    cell: (rule) => (
      <DialogButton
        small
        busy={progress !== null}
        label={`Unmute ${titleOf(rule)}`}
        dialog={(close) => (
          <RuleDialog
            title={`Unmute “${titleOf(rule)}”`}
            verb="Unmute"
            edit={without(rule)}
            onClose={close}
          >
            <p>
              Its findings count again. Where: <Crawled text={whereOf(rule)} />
            </p>
          </RuleDialog>
        )}
      >
        Unmute
      </DialogButton>
    ),
  };
  const columns: Column<MuteRule>[] = [
    { title: 'Check', kind: 'wide', cell: (rule) => <span class="subject">{titleOf(rule)}</span> },
    { title: 'Where', kind: 'wide', cell: (rule) => <Crawled text={whereOf(rule)} /> },
    { title: 'Reason', kind: 'wide', cell: ({ reason }) => <Crawled text={reason} /> },
    ...(useMe().readOnly ? [] : [unmute]),
  ];
  return <Table label="Mute rules" columns={columns} rows={rules} stacks />;
}

function MutedFindings() {
  const { checks } = useOutline();
  const none = [
    'The rules mute nothing in this audit',
    'Unmute those that are no longer needed.',
  ] as const;
  return (
    <Section title="What they mute">
      <PagedList data={useRows('muted', {})} noun={['muted finding']} empty={none}>
        {(findings) => (
          <ul class="findings">
            {findings.map((finding) => (
              <FindingItem finding={asShown(finding)} groupSeverity={null}>
                <p>
                  {checks.get(finding.code)?.title ?? finding.code}. Muted because:{' '}
                  <Crawled text={finding.reason} />
                </p>
              </FindingItem>
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  );
}

export function MutedView() {
  const { runId, edition } = useRun();
  const href = useHref();
  const data = useData((signal) => muteRulesOf(runId, signal), [runId, edition]);
  return (
    <>
      <Section
        title="Muted"
        lead="These rules keep findings out of the score, the counts and the fixes."
      >
        <Loaded data={data}>
          {(rules) =>
            rules.length > 0 ? (
              <Rules rules={rules} />
            ) : (
              <Empty title="Nothing is muted">
                <p>
                  When a finding is intended, open it under <a href={href('findings')}>Findings</a>{' '}
                  and choose Mute.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </Section>
      {(data.value?.length ?? 0) > 0 && <MutedFindings />}
    </>
  );
}
