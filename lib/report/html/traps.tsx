import type { Trap } from '../../facts/crawl.js';
import { codeInWords } from './evidence-wording.js';
import { EvidenceList } from './evidence.js';
import { formatNumber } from '../../audit/format.js';
import type { ReportModel } from './model.js';
import { LeftOut } from './text.js';

const TRAPS_SHOWN = 20;
const TRAPS_UNFOLDED = 3;
const EXAMPLES_SHOWN = 3;

function TrapGroup({ trap, open }: { trap: Trap; open: boolean }) {
  const { kind, remedy, urlsCrawled, urlsSkipped, urlsNofollow, foundOn } = trap;
  const parameters = trap.parameters.join(', ') || null;
  const examples = trap.examples.slice(0, EXAMPLES_SHOWN);
  return (
    <details class="group" open={open}>
      <summary>
        <h3>{codeInWords(kind)}</h3>
        <span class="amount">
          {formatNumber(urlsCrawled)} crawled,{' '}
          {urlsSkipped > 0 ? formatNumber(urlsSkipped) : 'none'} skipped
          {urlsNofollow !== undefined && `, ${formatNumber(urlsNofollow)} behind nofollow`}
        </span>
      </summary>
      <div class="group-body">
        <EvidenceList evidence={{ remedy, parameters, foundOn, examples }} />
      </div>
    </details>
  );
}

export function Traps({ model: { summary } }: { model: Pick<ReportModel, 'summary'> }) {
  return (
    <section id="traps">
      <h2>Traps</h2>
      <p class="lead">
        These URLs multiply. To keep them out of the next audit, add each rule to its settings file.
      </p>
      <div class="card">
        {summary.traps.slice(0, TRAPS_SHOWN).map((trap, index) => (
          <TrapGroup trap={trap} open={index < TRAPS_UNFOLDED} />
        ))}
      </div>
      <LeftOut count={summary.traps.length - TRAPS_SHOWN} file="summary.json" />
    </section>
  );
}
