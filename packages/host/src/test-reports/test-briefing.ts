import { withoutSecretsIn } from '@codalus/chat';
import type { IdeItem } from '@codalus/gate';
import { displayPath, parentPath, type TestFailure } from '@codalus/protocol';
import { isLibrary, type TestRecord } from '@codalus/toolchain/tests';
import type { HostContext } from '../context.ts';
import { gatePart } from '../parts/gate.ts';
import { workspacePart } from '../parts/workspace.ts';
import { filesNamedIn } from './named-files.ts';

/** What a model may be told of a failed test. It has yet to pass the gate, which redacts it. */
interface Briefing {
  /** Where it is, what it is called, and each failure's message and values. */
  failure: string;
  /** Each names its file. Those in dependencies are gone already. */
  frames: IdeItem[];
  output: string;
  /** The never-sent files that had a part in it. If there are any, there is no message, value or output. */
  hidden: string[];
}

const MOST_FRAMES = 20;
const WITHHELD = 'Its message, values and output are left out, because they may come from a file that is never sent.';
/** A value that the runner has shortened. Half a secret would get past the redactor. */
const SHORTENED = /(['"])[^'"\n]{0,300}(?:…|\.\.\.)[^'"\n]{0,300}\1/g;

function describeFailure({ message, expected, actual }: TestFailure): string {
  if (expected === undefined) return message.replace(SHORTENED, '$1…$1');
  // Below its first paragraph, a runner quotes pieces of the values, which follow whole.
  const [opening = ''] = message.split(/\n\s*\n/, 1);
  return `${opening.replace(SHORTENED, '$1…$1')}\nExpected:\n${expected}\nActual:\n${actual}`;
}

/** Undefined when the test's own file is never sent: then not even its name may go. */
export async function briefOn(context: HostContext, test: TestRecord): Promise<Briefing | undefined> {
  const [gate, { documents, folder: root = '' }] = await Promise.all([
    context.use(gatePart),
    context.use(workspacePart),
  ]);
  const { path, line = 1, names, failures, folder } = test;
  const frames = failures.flatMap((failure) => failure.frames.filter((frame) => frame.path && !frame.library));
  const source = await documents.read(path).catch(() => '');
  const messages = failures.map(({ message }) => message).join('\n');
  const named = await filesNamedIn(source, messages, [parentPath(path), folder]);
  const inStack = new Set([path, ...frames.flatMap((frame) => frame.path ?? [])]);
  const involved = [...new Set([...inStack, ...named.filter((each) => !isLibrary(each, root))])];
  const verdicts = await gate.checkRules(involved);
  // Many tests name something outside the folder, such as a program.
  const hidden = involved.filter((each, at) => {
    const verdict = verdicts[at];
    return !verdict?.sent && (inStack.has(each) || verdict?.rule !== 'outside');
  });
  if (hidden.includes(path)) return undefined;

  const mask = (text: string): Promise<string> => withoutSecretsIn(gate, involved.slice(0, MOST_FRAMES), text);
  // A computed name is a value too.
  const title = names.map((name) => (hidden.length === 0 || source.includes(name) ? name : '…')).join(' > ');
  const heading = `${displayPath(root, path)}:${line}: ${title || 'The file'} failed in ${test.runnerTitle}.`;
  return {
    failure: await mask([heading, ...(hidden.length > 0 ? [WITHHELD] : failures.map(describeFailure))].join('\n')),
    frames: frames.slice(0, MOST_FRAMES).map((frame) => {
      const place = `${displayPath(root, frame.path ?? '')}:${frame.line ?? 1}`;
      return { path: frame.path, text: frame.name ? `at ${frame.name} (${place})` : `at ${place}` };
    }),
    output: hidden.length > 0 ? '' : await mask(test.output),
    hidden,
  };
}
