import { formatBytes, formatNumber } from '../../audit/format.js';
import { Figure } from '../../report/html/overview.js';
import type { StoredFile } from '../../service/calls/downloads.js';
import { DownloadButton } from '../ui/download.js';
import { Section } from '../ui/page.js';
import { Callout, Empty, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { useHref, useOutline, useResult, useRun } from './run.js';

export function FileButton({ name, text = `Download ${name}` }: { name: string; text?: string }) {
  const { runId } = useRun();
  return (
    <DownloadButton
      line="GET /audits/{runId}/files/{file}"
      params={{ runId, file: name }}
      name={name}
    >
      {text}
    </DownloadButton>
  );
}

const COLUMNS: Column<StoredFile>[] = [
  { title: 'File', cell: ({ name }) => <FileButton name={name} text={name} /> },
  { title: 'Size', kind: 'number', cell: ({ bytes }) => formatBytes(bytes) },
  { title: 'What it holds', kind: 'wide', cell: ({ description }) => description },
];

export function FileTable() {
  return (
    <Loaded data={useResult('files', {})}>
      {({ items }) => (
        <Table label="Files" columns={COLUMNS} rows={items} keyOf={({ name }) => name} stacks />
      )}
    </Loaded>
  );
}

export function DownloadsView() {
  return (
    <Section
      title="Downloads"
      lead="Choose a file to save it. For a client, take report.html or report.xlsx."
    >
      <FileTable />
    </Section>
  );
}

export function SitemapView() {
  const { state, coverage } = useRun().summary;
  const { pages, unlisted, listedNotIndexable } = useOutline().breakdown.sitemap;
  const href = useHref();
  const indexable = { indexable: 'true', audited: 'true' };
  if (pages === 0) {
    return (
      <Empty title="There is no page for a sitemap">
        <p>
          This audit found no indexable page. <a href={href('pages')}>See why each is not</a>.
        </p>
      </Empty>
    );
  }
  return (
    <Section title="Sitemap" lead="XML sitemaps, made from the indexable pages of this audit.">
      {(state !== 'completed' || coverage.pagesUnread > 0) && (
        <Callout tone="warning">
          <p>
            This audit did not read the whole site, so pages may be missing.{' '}
            <a href={href('coverage')}>See what it could not see</a> before you publish these.
          </p>
        </Callout>
      )}
      <dl class="card health three">
        <Figure
          label="Pages it lists"
          value={formatNumber(pages)}
          note={<a href={href('pages', indexable)}>See the listed pages</a>}
        />
        <Figure
          label="It adds"
          value={formatNumber(unlisted)}
          note={
            <a href={href('pages', { ...indexable, inSitemap: 'false' })}>
              Not in the site’s own sitemaps
            </a>
          }
        />
        <Figure
          label="It drops"
          value={formatNumber(listedNotIndexable)}
          note={
            <a href={href('pages', { indexable: 'false', inSitemap: 'true' })}>
              Listed there, but not indexable
            </a>
          }
        />
      </dl>
      <div class="card padded stack">
        <ol class="numbered">
          <li>
            Download the archive. It has a folder for each host, with 50,000 URLs a file at most.
          </li>
          <li>Put the files of each folder at the root of that host.</li>
          <li>
            Name <code>sitemap.xml</code> in the host’s robots.txt. The archive’s README has the
            line.
          </li>
        </ol>
        <div class="actions">
          <FileButton name="sitemaps.zip" />
        </div>
      </div>
    </Section>
  );
}
