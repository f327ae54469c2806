import type { ComponentChildren } from 'preact';
import { clip } from '../../audit/format.js';
import { Url } from '../../report/html/text.js';
import type { Reply } from '../api/client.js';
import { StateBadge } from '../audits/run-marks.js';
import { None } from '../ui/facts.js';
import { Table, type Column } from '../ui/table.js';

type Entity = Reply<'POST /projects/{project}/connector-preview'>['items'][number] & {
  change?: string;
};

const SHOWN_LENGTH = 140;

function Value({ value }: { value: Entity['fields'][string] | undefined }) {
  const text = [value ?? []].flat().join(', ');
  return text === '' ? <None /> : <bdi>{clip(text, SHOWN_LENGTH)}</bdi>;
}

export function EntityTable({
  entities,
  children,
}: {
  entities: Entity[];
  children?: ComponentChildren;
}) {
  // A field that only repeats the page's URL would take a column for nothing.
  const names = [...new Set(entities.flatMap(({ fields }) => Object.keys(fields)))].filter((name) =>
    entities.some(({ fields, url }) => fields[name] !== url),
  );
  const columns: Column<Entity>[] = [
    { title: 'Source page', kind: 'wide', cell: ({ url }) => <Url url={url} /> },
    ...names.map((name): Column<Entity> => ({
      title: name,
      kind: 'wide',
      cell: ({ fields }) => <Value value={fields[name]} />,
    })),
  ];
  if (entities.some(({ change }) => change !== undefined)) {
    columns.push({
      title: 'Since its last run',
      cell: ({ change = '' }) => <StateBadge state={change} />,
    });
  }
  return (
    <Table label="Entities" columns={columns} rows={entities}>
      {children}
    </Table>
  );
}
