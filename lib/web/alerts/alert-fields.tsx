import { DEFAULT_ALERTS } from '../../settings/default-alerts.js';
import type { Alerts } from '../api/types.js';
import { binderOf } from '../ui/binder.js';
import { Choices } from '../ui/choices.js';
import { CheckField, TextField } from '../ui/field.js';
import { linesOf, wordsOf } from '../ui/lines.js';

const SEVERITIES = [
  ['error', 'Errors'],
  ['warning', 'Warnings'],
  ['notice', 'Notices'],
] as const;
const isSeverity = (choice: string) => SEVERITIES.some(([severity]) => severity === choice);

type Stored = Omit<Alerts, 'webhooks'>;

export function alertDraftOf(alerts: Stored = DEFAULT_ALERTS) {
  const { enabled, started, completed, robotsTxt, pinnedUrls, shareReport, findings } = alerts;
  return {
    ...{ enabled, started, completed, robotsTxt, pinnedUrls, shareReport },
    recipients: alerts.recipients.join('\n'),
    ownerEmail: alerts.ownerEmail ?? '',
    severities: findings.filter(isSeverity),
    codes: findings.filter((choice) => !isSeverity(choice)).join(', '),
    extracted: alerts.extracted.join('\n'),
    dropPercent: String(alerts.indexableDropPercent ?? ''),
  };
}
export type AlertDraft = ReturnType<typeof alertDraftOf>;

/** The body of `PATCH /projects/{project}/alerts`. */
export function alertBodyOf({ severities, codes, dropPercent, ...draft }: AlertDraft): Stored {
  return {
    ...draft,
    recipients: wordsOf(draft.recipients),
    ownerEmail: draft.ownerEmail.trim() || null,
    findings: [...severities, ...wordsOf(codes.toUpperCase())],
    extracted: linesOf(draft.extracted),
    indexableDropPercent: dropPercent === '' ? null : Number(dropPercent),
  };
}

export function AlertFields(props: { value: AlertDraft; onChange: (value: AlertDraft) => void }) {
  const { value, onChange } = props;
  const bind = binderOf(value, onChange);
  return (
    <>
      <CheckField
        label="Send alerts"
        hint="After a run in which something that you chose has changed, or that failed."
        {...bind('enabled')}
      />
      {value.enabled && (
        <div class="columns">
          <div class="stack">
            <TextField
              label="Recipients"
              rows={3}
              placeholder="seo@example.com"
              hint="One mail address a line."
              {...bind('recipients')}
            />
            <TextField
              label="Owner's address"
              type="email"
              hint="Stands in for whoever starts a run with a key that has no address."
              {...bind('ownerEmail')}
            />
            <fieldset>
              <legend>Mails</legend>
              <CheckField label="Tell a run's starter when it starts" {...bind('started')} />
              <CheckField label="Tell a run's starter when it ends well" {...bind('completed')} />
              <CheckField
                label="Their link opens the report without a key"
                {...bind('shareReport')}
              />
            </fieldset>
          </div>
          <div class="stack">
            <Choices legend="Alert on new" options={SEVERITIES} {...bind('severities')} />
            <TextField
              label="And on these checks"
              hint="Codes as the report shows them, with commas between."
              {...bind('codes')}
            />
            <fieldset>
              <legend>Alert on a change to</legend>
              <CheckField label="robots.txt" {...bind('robotsTxt')} />
              <CheckField label="A pinned URL" {...bind('pinnedUrls')} />
            </fieldset>
            <TextField
              label="And to these extracted values"
              rows={2}
              hint="One extraction's name a line."
              {...bind('extracted')}
            />
            <TextField
              label="Alert when indexable pages drop by (%)"
              type="number"
              min={1}
              max={100}
              placeholder="Never"
              {...bind('dropPercent')}
            />
          </div>
        </div>
      )}
    </>
  );
}
