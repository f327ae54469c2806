import { fileURLToPath } from 'node:url';
import chromium from '@sparticuz/chromium';
import type { Context } from 'aws-lambda';
import { systemNetwork } from '../lib/fetch/network.js';
import { renderingWeb } from '../lib/render/rendering-web.js';
import { legHandler } from './leg-handler.js';
import { sliceHandler } from './slice-handler.js';

/** The stack puts the package beside the bundle. */
const PACKED = fileURLToPath(new URL('node_modules/@sparticuz/chromium/bin', import.meta.url));

/** Into /tmp, once a container. Only the binary is used: the package's flags turn web security off. */
let unpacked: Promise<string> | undefined;

const web = renderingWeb(systemNetwork, {
  provide: async () => ({
    path: await (unpacked ??= chromium.executablePath(PACKED)),
    isConfined: true,
  }),
});
const [leg, slice] = [legHandler(web), sliceHandler(web)];

/** A leg comes from the queue, and a slice of a cluster's round from the state machine. */
export function handler(event: object, context: Context): Promise<unknown> {
  return 'Records' in event ? leg(event, context) : slice(event, context);
}
