import { z } from 'zod';
import { readTypedUrl } from './url-as-typed.js';

export const StartUrl = z.string().transform((typed, context) => {
  const read = readTypedUrl(typed);
  if ('url' in read) return read.url;
  context.addIssue({ code: 'custom', message: read.problem });
  return z.NEVER;
});
