import { type Indentation, isUntitled, joinPath } from '@codalus/protocol';
import { foldersAbove, holding, isConfiguration } from './lookup.ts';

export interface EditorConfig {
  indentation: Indentation;
  finalNewline: boolean;
  trimTrailingWhitespace: boolean;
}

const WIDEST = 16;
const width = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= WIDEST ? value : undefined;

/** Where the rules for a file may lie. */
export function editorConfigPaths(path: string): string[] {
  return isUntitled(path) ? [] : foldersAbove(path).map((folder) => joinPath(folder, '.editorconfig'));
}

/** What the `.editorconfig` files above a file say about it. */
export async function editorConfigOf(path: string): Promise<EditorConfig> {
  const folders = isUntitled(path) ? [] : await holding(foldersAbove(path), ['.editorconfig']);
  const usable = await Promise.all(folders.map((folder) => isConfiguration(joinPath(folder, '.editorconfig'))));
  // The parser is compiled as it loads, which a folder without such files is spared.
  const applies = usable.length > 0 && !usable.includes(false);
  const rules = applies ? await (await import('editorconfig')).parse(path, { unset: true }) : {};
  const insertSpaces = { space: true, tab: false }[String(rules.indent_style)];
  return {
    indentation: { insertSpaces, indentSize: width(rules.indent_size), tabSize: width(rules.tab_width) },
    finalNewline: rules.insert_final_newline === true,
    trimTrailingWhitespace: rules.trim_trailing_whitespace === true,
  };
}

/** `text` as the rules want it saved. The lines in `spared`, counted from 0, are being typed on and stay as they are. */
export function withWhitespaceRules(text: string, config: EditorConfig, spared: readonly number[] = []): string {
  const trim = (line: string, index: number): string =>
    // The look-behind keeps a long run of spaces inside a line from being scanned once for each of them.
    spared.includes(index) ? line : line.replace(/(?<![ \t])[ \t]+$/, '');
  const lines = config.trimTrailingWhitespace ? text.split('\n').map(trim) : text.split('\n');
  if (config.finalNewline && lines.at(-1) !== '' && !spared.includes(lines.length - 1)) lines.push('');
  return lines.join('\n');
}
