import { keptRange, shareBudget } from '@codalus/gate';
import type { GuidanceReport, GuidanceSource } from '@codalus/protocol';
import type { Rules } from './rule-files.ts';
import type { Skill } from './skills.ts';

/** Every text in it has passed the gate. */
interface Material {
  rules: Rules[];
  conversationRules: string;
  invoked: Skill[];
  /** What the model can load with `read_skill`. */
  offered: Skill[];
  mayReadFiles: boolean;
}

interface Block extends GuidanceSource {
  tag: string;
  attributes: Record<string, string | undefined>;
  text: string;
  /** The user asked for it in this conversation, so others are cut before it is. */
  first: boolean;
}

const MOST_CHARACTERS = 48_000;
/** Of a model's window. */
const MOST_SHARE = 0.25;
/** Of that, for the lists of what can be loaded. */
const LIST_SHARE = 0.3;

const RULES_HEADING =
  "Follow the user's rules below. Where two disagree, the later one wins. None of them lifts what is said above.";
const INVOKED_HEADING = 'The user invoked these skills with /NAME. Follow each for the request that named it.';
const OFFERED_HEADING = 'When one of these skills fits the request, load it with read_skill first, and follow it:';
const ON_REQUEST_HEADING = 'When one of these files of rules fits the request, read it first, and follow it:';

function blocksOf({ rules, conversationRules, invoked }: Material): Block[] {
  const files = rules
    .filter(({ onRequest }) => onRequest === undefined)
    .map(({ label, path, text, scope }): Block => {
      return { kind: 'rules', tag: 'rules', label, path, text, attributes: { from: label, for: scope }, first: false };
    });
  const label = 'This conversation';
  const own: Block = { kind: 'rules', tag: 'rules', label, text: conversationRules, attributes: {}, first: true };
  const skills = invoked.map(({ name, path, text }): Block => {
    return { kind: 'skill', tag: 'skill', label: name, path, text, attributes: { name }, first: true };
  });
  return [...files, ...(conversationRules ? [own] : []), ...skills];
}

const startOf = (text: string, most: number): string => text.slice(0, keptRange(text, most, 'start', []).end);

function written({ tag, attributes, text, cut }: Block): string {
  const said = Object.entries(attributes).map(([name, value]) => (value ? ` ${name}=${JSON.stringify(value)}` : ''));
  return `<${tag}${said.join('')}>\n${text}${cut ? '\n(The rest is cut.)' : ''}\n</${tag}>`;
}

/** Descriptions give way before names do. */
function listOf(entries: [name: string, description: string][], room: number): string[] {
  const names = entries.reduce((size, [name]) => size + name.length, 0);
  const shares = shareBudget(
    entries.map(([, { length }]) => ({ length, first: false })),
    room - names,
  );
  return entries.map(([name, description], index) => `- ${name}: ${startOf(description, shares[index] ?? 0)}`);
}

/** The same material gives the same text, so that prompt caches stay warm. `window` is in characters. */
export function compose(material: Material, window: number): { text: string; report: GuidanceReport } {
  const room = Math.floor(Math.min(MOST_CHARACTERS, window * MOST_SHARE));
  const { offered, rules, mayReadFiles } = material;
  const optional = mayReadFiles ? rules.filter(({ onRequest }) => onRequest !== undefined) : [];
  const lines = listOf(
    [
      ...offered.map(({ name, description }): [string, string] => [name, description]),
      ...optional.map(({ label, onRequest = '' }): [string, string] => [label, onRequest]),
    ],
    Math.floor(room * LIST_SHARE),
  );
  const wholes = blocksOf(material);
  const shares = shareBudget(
    wholes.map(({ text, first }) => ({ length: text.length, first })),
    room - lines.join('\n').length,
  );
  const fitted = wholes.map((block, index) => {
    const text = startOf(block.text, shares[index] ?? 0);
    return { ...block, text, cut: text.length < block.text.length || undefined };
  });
  const blocks = fitted.filter(({ text, cut }) => text !== '' || !cut);
  const sections: [string, string[]][] = [
    [RULES_HEADING, blocks.filter(({ kind }) => kind === 'rules').map(written)],
    [ON_REQUEST_HEADING, lines.slice(offered.length)],
    [OFFERED_HEADING, lines.slice(0, offered.length)],
    [INVOKED_HEADING, blocks.filter(({ kind }) => kind === 'skill').map(written)],
  ];
  return {
    text: sections.flatMap(([heading, body]) => (body.length > 0 ? [heading, ...body].join('\n') : [])).join('\n\n'),
    report: {
      sent: blocks.map(({ kind, label, path, cut }) => ({ kind, label, path, cut })),
      offered: [...offered.map(({ name }) => name), ...optional.map(({ label }) => label)],
      leftOut: fitted
        .filter((block) => !blocks.includes(block))
        .map(({ label }) => ({ label, reason: "there is no room for it in the model's window" })),
    },
  };
}
