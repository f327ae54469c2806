import type { PREFIX } from '../lib/platform/aws/layout.js';
import type { HandlerName } from './handler.js';

type ObjectAction = 'GetObject' | 'PutObject' | 'DeleteObject';
/** `statuses` is the one file of an earlier result that a crawl reads. */
export type ObjectKind = keyof typeof PREFIX | 'statuses';

interface Needs {
  table: string[];
  activeIndex?: string[];
  objects: Partial<Record<ObjectKind, ObjectAction[]>>;
  sendsMessages: boolean | 'to-analysis';
  /** It wakes a run's execution, or starts one. */
  summons?: true;
  /** It sets the triggers of schedules, and sends mail. */
  serves?: true;
}

const READ: ObjectAction[] = ['GetObject'];
const OWN: ObjectAction[] = ['GetObject', 'PutObject', 'DeleteObject'];
const WHOLE_TABLE = ['BatchGetItem', 'DeleteItem', 'GetItem', 'PutItem', 'Query'];

const OF_A_LEG: Needs = {
  table: ['GetItem', 'PutItem'],
  objects: { journals: OWN, statuses: READ, records: OWN },
  sendsMessages: true,
  summons: true,
};

/** What each handler calls. Whoever writes a large record stores its body, and removes a stale one. */
export const NEEDS: Record<HandlerName, Needs> = {
  Start: {
    // It reads the run that it is asked to extend.
    table: ['GetItem', 'PutItem'],
    objects: { journals: ['GetObject', 'PutObject'], statuses: READ, records: OWN },
    sendsMessages: true,
  },
  Leg: OF_A_LEG,
  Worker: {
    table: ['GetItem', 'PutItem'],
    objects: { journals: ['GetObject', 'PutObject'], statuses: READ, records: OWN },
    sendsMessages: false,
  },
  Render: OF_A_LEG,
  Analysis: {
    // For connectors, it looks for the project's latest crawl.
    table: ['GetItem', 'PutItem', 'Query'],
    // It reads the baseline's result, and removes the one that it replaces. It restores large runs.
    objects: {
      journals: ['GetObject', 'PutObject'],
      archives: READ,
      results: OWN,
      reports: ['PutObject'],
      baselines: OWN,
      connectors: OWN,
      records: OWN,
    },
    sendsMessages: 'to-analysis',
    summons: true,
  },
  Sweep: {
    table: WHOLE_TABLE,
    activeIndex: ['Query'],
    // It starts overdue runs, writes the mails that are owed, and finishes the deletion of projects.
    objects: {
      journals: ['PutObject', 'DeleteObject'],
      results: ['GetObject', 'DeleteObject'],
      reports: ['DeleteObject'],
      archives: ['DeleteObject'],
      alerts: OWN,
      connectors: ['DeleteObject'],
      baselines: ['DeleteObject'],
      records: OWN,
    },
    sendsMessages: true,
    summons: true,
    serves: true,
  },
  Api: {
    table: WHOLE_TABLE,
    activeIndex: ['Query'],
    objects: {
      journals: OWN,
      results: OWN,
      reports: OWN,
      archives: ['GetObject', 'DeleteObject'],
      alerts: ['DeleteObject'],
      connectors: ['GetObject', 'DeleteObject'],
      baselines: ['DeleteObject'],
      records: OWN,
    },
    sendsMessages: 'to-analysis',
    summons: true,
    serves: true,
  },
  Conduct: {
    table: ['DeleteItem', 'GetItem', 'PutItem', 'Query'],
    objects: {
      journals: ['PutObject'],
      results: READ,
      alerts: ['GetObject', 'PutObject'],
      records: OWN,
    },
    sendsMessages: true,
    summons: true,
    serves: true,
  },
  Admin: {
    table: ['GetItem', 'PutItem', 'Query'],
    objects: { records: OWN },
    sendsMessages: false,
  },
  Archive: {
    table: ['GetItem', 'PutItem', 'Query'],
    objects: {
      journals: ['GetObject', 'DeleteObject'],
      results: ['GetObject', 'DeleteObject'],
      reports: ['DeleteObject'],
      archives: ['PutObject'],
      records: OWN,
    },
    sendsMessages: false,
  },
};
