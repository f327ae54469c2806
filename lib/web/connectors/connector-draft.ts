import type { Body } from '../api/client.js';
import type { Connector } from '../api/types.js';
import { linesOf } from '../ui/lines.js';

type Definition = Connector['definition'];
type Field = NonNullable<Definition['fields']>[number];

export const SELECTOR_TYPES = [
  ['CSS', 'CSS selector'],
  ['XPATH', 'XPath'],
  ['DIV_ID', "A div's id"],
  ['DIV_CLASS', "A div's class"],
] as const;

export const hasSelector = (type: Field['type']) => SELECTOR_TYPES.some(([each]) => each === type);

export function fieldDraftOf({ name, type, selector = '', all = false, take, attribute }: Field) {
  return {
    name,
    type,
    selector,
    all,
    take: take ?? (attribute === undefined ? 'text' : 'attribute'),
    attribute: attribute ?? '',
  };
}
export type FieldDraft = ReturnType<typeof fieldDraftOf>;

function fieldOf({ name: typed, type, selector, all, take, attribute }: FieldDraft): Field {
  const name = typed.trim();
  if (!hasSelector(type)) return { name, type };
  return {
    name,
    type,
    selector,
    ...(all && { all }),
    ...(take !== 'text' && { take }),
    ...(take === 'attribute' && { attribute }),
  };
}

export function connectorDraftOf(connector?: Connector) {
  const definition: Partial<Definition> = connector?.definition ?? {};
  return {
    name: connector?.name ?? '',
    fileTypes: definition.fileTypes ?? ['html' as const],
    include: definition.include?.join('\n') ?? '',
    exclude: definition.exclude?.join('\n') ?? '',
    pageType: definition.pageType ?? 'detail',
    containerType: definition.container?.type ?? 'CSS',
    container: definition.container?.selector ?? '',
    fields: definition.fields?.map(fieldDraftOf) ?? [],
    idField: definition.idField ?? '',
    runsAfterCrawls: definition.trigger === 'after-crawl',
  };
}
export type ConnectorDraft = ReturnType<typeof connectorDraftOf>;

export function definitionOf(
  draft: ConnectorDraft,
): Body<'POST /projects/{project}/connector-preview'> {
  const { fileTypes, pageType, fields, containerType: type, container: selector } = draft;
  return {
    fileTypes,
    pageType,
    include: linesOf(draft.include),
    exclude: linesOf(draft.exclude),
    container: pageType === 'list' ? { type, selector } : undefined,
    fields: fields.length === 0 ? undefined : fields.map(fieldOf),
    idField: draft.idField.trim() || undefined,
    trigger: draft.runsAfterCrawls ? 'after-crawl' : 'manual',
  };
}
