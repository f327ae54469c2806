import type { CallToolResult } from '@modelcontextprotocol/server';
import { causeForCallers } from '../service/faults.js';
import { Refusal, type RefusalKind } from '../service/refusal.js';
import { InputError } from '../settings/parse.js';
import { cut } from './site-text.js';

const MESSAGE_BYTES = 1500;

const ADVICE: Record<RefusalKind, string> = {
  'not-found': 'list_projects shows the projects, their audits and their schedules.',
  forbidden: 'Tell the user; trying again will not help.',
  conflict: "wait_for_audit tells a run's state, and the next step.",
  'no-credit': 'Tell the user. Earlier audits can still be read.',
  'idempotency-mismatch': 'Give this request an idempotencyKey of its own.',
  'private-target': 'Tell the user; only the operator can change that.',
};

const FAULT = 'Legwork met a fault of its own, and logged it. The call is safe to send again.';

/** A fault's own message could name the server's files, or another account's data. */
export function toolErrorFor(error: unknown, onError?: (error: Error) => void): CallToolResult {
  let text = FAULT;
  if (error instanceof InputError) {
    text = cut(error.message, MESSAGE_BYTES);
    if (error instanceof Refusal) text += ` ${ADVICE[error.kind]}`;
  } else {
    onError?.(error as Error);
    const cause = causeForCallers(error);
    if (cause !== null) text += ` ${cause}`;
  }
  return { isError: true, content: [{ type: 'text', text }] };
}
