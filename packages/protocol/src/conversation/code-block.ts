export interface FenceInfo {
  language?: string;
  /** The file that the block names, as the model wrote it but with forward slashes. */
  path?: string;
}

/** No path is longer, and the search for one takes quadratic time in a run of spaces. */
const LONGEST_INFO = 4096;

/** Reads what follows an opening fence: `ts path=src/a.ts`, `ts path="my app/a.ts"` or `ts:src/a.ts`. */
export function parseFenceInfo(info: string): FenceInfo {
  if (info.length > LONGEST_INFO) return {};
  const named = /(?:^|\s)(?:path|file|filename)=(?:"([^"]*)"|'([^']*)'|(.*?)(?=\s+[\w-]+=|\s*$))/.exec(info);
  const [, language, afterColon] = /^([^\s:=]+)(?::(\S*[./]\S*)|(?=[\s:]|$))/.exec(info) ?? [];
  const path = named?.[1] ?? named?.[2] ?? named?.[3] ?? afterColon;
  return { language, path: path?.replaceAll('\\', '/').replace(/^\.\//, '') || undefined };
}

/** Code to insert between two characters. At the start of a line it gets a line ending, to keep that line whole. */
export function onOwnLines(code: string, before: string | undefined, after: string | undefined): string {
  return (!before || before === '\n') && after && after !== '\n' ? `${code}\n` : code;
}
