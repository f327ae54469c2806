import { undiciWeb } from '../lib/fetch/undici-web.js';
import { sliceHandler } from './slice-handler.js';

export const handler = sliceHandler(undiciWeb());
