import { isAscii, isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { ATTRIBUTE, type Tag } from './tag.js';

export interface SniffedEncoding {
  /** The Encoding standard's name, in lower case. */
  name: string;
  /** Otherwise the first meta element that names an encoding overrules it, wherever it is. */
  isCertain: boolean;
  /** XML's default counts as a declaration. */
  isDeclared: boolean;
}

const PRESCAN_BYTES = 1024;
const UTF8_BOM = Buffer.from('\ufeff');
const UTF8_LABEL = /^utf-8$/i;
const CHARSET_IN_CONTENT =
  /charset[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r ;]*))/i;

function sniff(bytes: Buffer, charset: string | null): Sniffer {
  const sniffer = new Sniffer({ transportLayerEncodingLabel: charset ?? undefined });
  // With a known label from the header, only a byte order mark can still change the answer.
  const isLabelled = sniffer.resultType === ResultType.PASSED;
  sniffer.write(isLabelled ? bytes.subarray(0, UTF8_BOM.length) : bytes);
  return sniffer;
}

/** XML has no prescan: past a byte order mark and the header, only its declaration counts. */
function xmlDeclaration(body: Buffer): Buffer {
  return body.subarray(
    0,
    Math.max(body.subarray(0, PRESCAN_BYTES).indexOf('>') + 1, UTF8_BOM.length),
  );
}

/** Whether only the markup can name an encoding, and reading it as UTF-8 is worth a try. */
export function isLikelyUtf8(body: Buffer, charset: string | null, isXml: boolean): boolean {
  const [first = 0, second = 0] = [body[0], body[1]];
  const beginsPlainly = first > 0 && first < 0x80 && second > 0;
  return charset === null && !isXml && beginsPlainly && isUtf8(body);
}

export function sniffEncoding(
  body: Buffer,
  charset: string | null,
  isXml: boolean,
): SniffedEncoding {
  const { encoding, resultType } = sniff(isXml ? xmlDeclaration(body) : body, charset);
  if (resultType !== ResultType.DEFAULT) {
    return {
      name: encoding.toLowerCase(),
      isCertain: isXml || resultType < ResultType.META_TAG,
      isDeclared: true,
    };
  }
  const isUnicode = isXml || (!isAscii(body) && isUtf8(body));
  return { name: isUnicode ? 'utf-8' : 'windows-1252', isCertain: isXml, isDeclared: isXml };
}

function encodingOfLabel(label: string | null | undefined): string | null {
  if (!label) return null;
  if (UTF8_LABEL.test(label)) return 'utf-8';
  const { encoding, resultType } = new Sniffer({ transportLayerEncodingLabel: label });
  if (resultType === ResultType.DEFAULT) return null;
  // Markup that could be read this far is not in UTF-16, whatever it says.
  if (encoding.startsWith('UTF-16')) return 'utf-8';
  return encoding === 'x-user-defined' ? 'windows-1252' : encoding.toLowerCase();
}

export function encodingOfMeta(tag: Tag): string | null {
  const named = encodingOfLabel(tag.get(ATTRIBUTE.charset));
  if (named !== null || tag.get(ATTRIBUTE['http-equiv'])?.toLowerCase() !== 'content-type')
    return named;
  const [, doubleQuoted, singleQuoted, bare] =
    CHARSET_IN_CONTENT.exec(tag.get(ATTRIBUTE.content) ?? '') ?? [];
  return encodingOfLabel(doubleQuoted ?? singleQuoted ?? bare);
}

/** The text as UTF-8, without a byte order mark. For most pages that takes no copy. */
export function toUtf8(body: Buffer, encoding: string): Buffer {
  if (encoding === 'utf-8') return body.subarray(0, 3).equals(UTF8_BOM) ? body.subarray(3) : body;
  // The standard's stand-in for encodings that browsers refuse to read.
  if (encoding === 'replacement') return Buffer.from('\ufffd');
  const extendsAscii = !encoding.startsWith('utf-16') && encoding !== 'iso-2022-jp';
  if (extendsAscii && isAscii(body)) return body;
  // Not Node's TextDecoder: in Node 20 it reads windows-1252 as Latin-1.
  return Buffer.from(decodeBuffer(body, { userEncoding: encoding }));
}
