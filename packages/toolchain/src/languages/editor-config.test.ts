import { execFileSync } from 'node:child_process';
import { scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { editorConfigOf, withWhitespaceRules } from './editor-config.ts';
import { environmentAt } from './python/environments.ts';

const RULES = 'root = true\n[*]\nindent_style = space\nindent_size = 2\ninsert_final_newline = true\n';

test('a nearer file overrides a farther one, and can unset a rule', async () => {
  const folder = scratchFolder({
    '.editorconfig': RULES,
    'go/.editorconfig': '[*.go]\nindent_style = tab\nindent_size = tab\ntab_width = 8\ninsert_final_newline = unset\n',
  });
  expect(await editorConfigOf(`${folder}/go/a.go`)).toEqual({
    indentation: { insertSpaces: false, indentSize: 8, tabSize: 8 },
    finalNewline: false,
    trimTrailingWhitespace: false,
  });
  expect((await editorConfigOf(`${folder}/go/a.txt`)).indentation).toEqual({
    insertSpaces: true,
    indentSize: 2,
    tabSize: 2,
  });
});

test.each([
  ['a BOM and CRLF', `\uFEFF${RULES.replaceAll('\n', '\r\n')}`],
  ['a BOM before a section', '\uFEFF[*]\ninsert_final_newline = true'],
  ['no final newline', RULES.trim()],
])('a file with %s works like a clean one', async (_, text) => {
  expect((await editorConfigOf(`${scratchFolder({ '.editorconfig': text })}/a.txt`)).finalNewline).toBe(true);
});

test.skipIf(process.platform === 'win32')('a pipe or a huge file in place of a configuration is not read', async () => {
  const folder = scratchFolder({ 'huge/.editorconfig': RULES.padEnd(3_000_000, '\n'), 'pipe/': '' });
  execFileSync('mkfifo', ['pipe/.editorconfig', 'pipe/pyvenv.cfg'], { cwd: folder });
  for (const name of ['huge', 'pipe']) expect((await editorConfigOf(`${folder}/${name}/a`)).finalNewline).toBe(false);
  expect(await environmentAt(`${folder}/pipe`)).toBeUndefined();
});

test('whitespace rules spare the lines being typed on, and leave an empty file empty', () => {
  const both = { indentation: {}, finalNewline: true, trimTrailingWhitespace: true };
  expect(withWhitespaceRules('a \t\n b \nc ', both)).toBe('a\n b\nc\n');
  expect(withWhitespaceRules('a \n b \nc ', both, [1, 2])).toBe('a\n b \nc ');
  expect(withWhitespaceRules('', both)).toBe('');
});
