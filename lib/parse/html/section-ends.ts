// Where the stretches end in which tags mean nothing. Each answer is at most the input's length.

export const CDATA_OPENING = '<![CDATA[';
export const CDATA_CLOSING = ']]>';

const NAME_END = '[\\t\\n\\f\\r />]';
const COMMENT_END = /--!?>/g;
const IN_SCRIPT = new RegExp(`</script${NAME_END}|<!--`, 'gi');
const IN_ESCAPED_SCRIPT = new RegExp(`</?script${NAME_END}|-->`, 'gi');
const endTags = new Map<string, RegExp>();

function nextMatch(pattern: RegExp, source: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(source);
}

export function afterGreaterThan(source: string, from: number): number {
  return source.indexOf('>', from) + 1 || source.length;
}

/** The place after the comment whose `<!--` is at `start`. `<!-->` is a whole comment. */
export function afterComment(source: string, start: number): number {
  const content = start + '<!--'.length;
  if (source.startsWith('>', content) || source.startsWith('->', content))
    return afterGreaterThan(source, content);
  return nextMatch(COMMENT_END, source, content) === null ? source.length : COMMENT_END.lastIndex;
}

export function endOfCdata(source: string, from: number): number {
  const end = source.indexOf(CDATA_CLOSING, from);
  return end === -1 ? source.length : end;
}

/** After `<!--` and until `-->`, a `<script>` within a script uses up the next `</script>`. */
function endOfScript(source: string, from: number): number {
  let state: 'plain' | 'escaped' | 'nested' = 'plain';
  for (let at = from; ;) {
    const match = nextMatch(state === 'plain' ? IN_SCRIPT : IN_ESCAPED_SCRIPT, source, at);
    if (match === null) return source.length;
    const [sign] = match;
    if (sign.startsWith('</')) {
      if (state !== 'nested') return match.index;
      state = 'escaped';
    } else state = sign === '-->' ? 'plain' : sign === '<!--' ? 'escaped' : 'nested';
    // The dashes that open an escape may also close it.
    at = match.index + 2;
  }
}

/** Finds the end tag of one of the few raw text elements, or the start of a CDATA section. */
function endTagOf(name: string): RegExp {
  let pattern = endTags.get(name);
  if (pattern === undefined)
    endTags.set(name, (pattern = new RegExp(`</${name}${NAME_END}|<!\\[CDATA\\[`, 'gi')));
  return pattern;
}

/** Where the end tag of a raw text element begins. */
export function endOfRawText(source: string, from: number, name: string, isXml: boolean): number {
  if (name === 'plaintext') return source.length;
  if (name === 'script' && !isXml) return endOfScript(source, from);
  for (let at = from; ;) {
    const match = nextMatch(endTagOf(name), source, at);
    if (match === null) return source.length;
    if (match[0].startsWith('</')) return match.index;
    at = isXml && match[0] === CDATA_OPENING ? endOfCdata(source, match.index) : match.index + 1;
  }
}
