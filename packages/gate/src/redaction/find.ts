import { CREDENTIAL_CUES, findCredentials } from './credentials.ts';
import { cueTable, findCues } from './cues.ts';
import { findEncodedSecrets } from './encoded.ts';
import { findKnownSecrets, type KnownSecrets } from './known.ts';
import { findKubernetesSecrets } from './kubernetes.ts';
import { NAME_CUES } from './names.ts';
import { findPrivateKeys, PRIVATE_KEY_CUES } from './private-keys.ts';
import { findRemembered } from './remembered.ts';
import { findSettings } from './settings.ts';
import { countLeading, mergeSpans, type Span } from './spans.ts';
import { syntaxOf } from './syntax.ts';
import { findTokens, TOKEN_CUES } from './tokens.ts';
import { toWordEdges } from './word-edges.ts';

export interface RedactOptions {
  /** The file that the text comes from. Leave it out for a question, a log or a command's output. */
  readonly path?: string;
  readonly known?: KnownSecrets;
  /** Values that an earlier version of this file showed to be secrets. */
  readonly remembered?: readonly string[];
  /** A program printed it, and may have been told to encode what it read. */
  readonly isOutput?: boolean;
}

const CUES = cueTable([PRIVATE_KEY_CUES, TOKEN_CUES, CREDENTIAL_CUES, NAME_CUES]);
const ESCAPE = '\u001b';
const COLOUR_CODE = new RegExp(`${ESCAPE}\\[[\\d;?]{0,40}[A-Za-z]`, 'g');

/** The secrets in a text, in order and apart from each other. */
export function findSecrets(text: string, options: RedactOptions = {}): Span[] {
  const found = text.includes(ESCAPE) ? findBetweenColourCodes(text, options) : findInPlainText(text, options);
  return options.path === undefined ? found : toWordEdges(text, found);
}

function findInPlainText(text: string, { path, known, remembered = [], isOutput }: RedactOptions): Span[] {
  const found: Span[] = [];
  const [keys = [], tokens = [], credentials = [], names = []] = findCues(text, CUES);
  findPrivateKeys(text, keys, found);
  findTokens(text, tokens, found);
  findCredentials(text, credentials, found);
  findSettings(text, syntaxOf(path), names, found);
  findKubernetesSecrets(text, found);
  if (known) findKnownSecrets(text, known, found);
  const encoded = isOutput ? findEncodedSecrets(text, (decoded) => findInPlainText(decoded, { known })) : [];
  return mergeSpans(found.concat(findRemembered(text, remembered), encoded));
}

/** A program that highlights its output puts colour codes in the middle of tokens, so the search goes without them. */
function findBetweenColourCodes(text: string, options: RedactOptions): Span[] {
  // For each code, where it was in the plain text, and how much had been taken out by its end.
  const cuts: number[] = [];
  const shifts = [0];
  for (const code of text.matchAll(COLOUR_CODE)) {
    const removed = shifts.at(-1) ?? 0;
    cuts.push(code.index - removed);
    shifts.push(removed + code[0].length);
  }
  const plain = text.replace(COLOUR_CODE, '');
  const original = (offset: number): number => offset + (shifts[countLeading(cuts, (cut) => cut <= offset)] ?? 0);
  return findInPlainText(plain, options).map(({ start, end, kind }) => ({
    start: original(start),
    end: original(end - 1) + 1,
    kind,
  }));
}
