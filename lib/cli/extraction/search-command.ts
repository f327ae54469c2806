import type { Search, SearchAnswer } from '../../results/search-index.js';
import { searchIn } from '../../service/calls/extraction.js';
import { withRunResult } from '../run-result.js';
import type { CommandOptions } from '../session.js';
import { answer, answerJson, counted } from '../terminal.js';

export function searchFrom(words: string[], { all, limit }: CommandOptions): Search {
  return { words: words.join(' '), all: all === true, limit: Number(limit) };
}

export function showSearch(runId: string, found: SearchAnswer, { json }: CommandOptions): void {
  const { items, total, language, terms } = found;
  if (json) return answerJson({ runId, language, terms, total, items });
  const lines = items.flatMap(({ url, title, termsFound }) => {
    const part = termsFound < terms.length ? ` (${termsFound} of ${terms.length} words)` : '';
    return [url + part, ...(title ? [`  ${title}`] : [])];
  });
  const more =
    total > items.length ? ` These are the first ${items.length}; --limit shows more.` : '';
  answer(
    [...lines, `${counted(total, 'page')} for ${terms.join(' ')} (${language}).${more}`].join('\n'),
  );
}

export function search(named: string, words: string[], options: CommandOptions): Promise<void> {
  return withRunResult(named, options, (result, { runId }) => {
    showSearch(runId, searchIn(result, searchFrom(words, options)), options);
  });
}
