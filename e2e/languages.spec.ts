import { mkdirSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { scratchFolder } from '@codalus/testkit';
import { expect, test } from './fixture.ts';
import { errorList, errorRows, goTo, openByName, serverStatus, showErrorsOf } from './languages.ts';
import { chooseFromMenu, editorTabs, editorText, expectAccessible, explorerRow } from './workbench.ts';

const SHAPES = `export interface Shape {
  size(): number;
}

export class Square implements Shape {
  side = 2;
  size(): number {
    return area(this.side, this.side);
  }
}

/** Multiplies the **two** sides. ![plot](https://example.com/plot.png) */
export function area(width: number, height: number): number {
  return width * height;
}

export function perimeter(side: number): number {
  return 4 * side;
}`;
const MAIN = `import { area, type Shape } from './shapes';

export const floor = area(3, 4);
export declare const shape: Shape;
`;
const NO_HINTS = { 'editor.inlayHints': false };
const files = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es2022"], "module": "preserve" } }',
  'src/shapes.ts': SHAPES,
  'src/main.ts': MAIN,
  'src/windows.ts': "\uFEFFimport { area } from './shapes';\r\nexport const wall = area(1, 2);\r\n",
};

test('errors are marked, listed, filtered and copied, and follow a change in another file', async ({ launch }) => {
  const { page, command } = await launch({ files, settings: NO_HINTS, open: ['src/shapes.ts', 'src/main.ts'] });
  await showErrorsOf(page, 'TypeScript');
  await expect(errorList(page)).toContainText('No errors or warnings');

  await editorTabs(page).filter({ hasText: 'shapes.ts' }).click();
  await goTo(page, '13:22');
  await page.keyboard.insertText('depth: number, ');
  await expect(errorRows(page)).toHaveText([/Expected 3 arguments, but got 2\.ts\(2554\)Ln 3, Col 22/, /Ln 8/]);
  await expect(page.locator('.squiggly-error')).toBeVisible();
  await expect(page.getByRole('button').and(page.getByTitle('Error List', { exact: true }))).toHaveText('20');
  await expect(explorerRow(page, 'main.ts').getByRole('img', { name: '1 error' })).toBeVisible();

  await errorList(page).getByLabel('Filter errors').fill('2554 !shapes');
  await expect(errorRows(page)).toHaveCount(1);
  await errorRows(page).click({ button: 'right' });
  await chooseFromMenu(page, 'Copy');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'src/main.ts:3:22: error: Expected 3 arguments, but got 2. [ts(2554)]',
  );
  await errorRows(page).dblclick();
  await expect(page.getByTitle('Go to Line')).toHaveText('Ln 3, Col 22');
  await expectAccessible(page);
  await errorList(page).getByRole('button', { name: '2 Errors' }).click();
  await errorList(page).getByRole('button', { name: 'Show All' }).click();
  await expect(errorRows(page)).toHaveCount(2);

  await editorTabs(page).filter({ hasText: 'shapes.ts' }).click();
  await command('Revert File');
  await expect(errorRows(page)).toHaveCount(0);
});

test('completes with an import, and shows signatures, documentation, hints and colours', async ({ launch }) => {
  const { page, read } = await launch({ files, open: ['src/main.ts'] });
  await expect(editorText(page)).toContainText(/area\(width:.?3,.height:.?4\)/, { timeout: 30_000 });
  const colourOf = (word: string) => editorText(page).getByText(word, { exact: true }).last().getAttribute('class');
  await expect.poll(async () => (await colourOf('area')) !== (await colourOf('floor'))).toBe(true);

  await editorText(page).getByText('area', { exact: true }).last().hover();
  await expect(page.locator('.monaco-hover strong')).toHaveText('two');
  await expect(page.locator('.monaco-hover img')).toHaveCount(0);

  await goTo(page, '5');
  await page.keyboard.type('perim');
  await expect(page.locator('.suggest-widget .focused')).toContainText('perimeter');
  await page.locator('.suggest-widget .focused').hover();
  await expect(page.locator('.suggest-widget .focused .readMore')).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(editorText(page)).toContainText('import { area, perimeter, type Shape }');
  await page.keyboard.type('(');
  await expect(page.locator('.parameter-hints-widget .parameter.active')).toHaveText('side: number');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => read('src/main.ts')).toMatch(/^import \{ area, perimeter, .*\nperimeter\(/s);
});

test('goes to definitions, implementations, references, callers and symbols', async ({ launch }) => {
  const { page, command } = await launch({ files, settings: NO_HINTS, open: ['src/main.ts'] });
  const caret = page.getByTitle('Go to Line');
  await expect(serverStatus(page)).toHaveText('TypeScript', { timeout: 30_000 });
  await goTo(page, '3:23');
  await page.keyboard.press('ArrowRight');
  await expect(page.locator('.wordHighlight, .wordHighlightStrong')).toHaveCount(2);
  await page.keyboard.press('Shift+F12');
  const references = page.locator('.reference-zone-widget');
  await references.getByText('windows.ts').click();
  await references.getByRole('treeitem', { name: /wall/ }).click();
  await expect(references.locator('.view-lines')).toContainText('export const wall');
  await page.keyboard.press('Escape');
  await expect(editorTabs(page)).toHaveCount(1);

  await goTo(page, '4:23');
  await chooseFromMenu(page, 'Go', 'Go to Type Definition');
  await expect(caret).toHaveText('Ln 1, Col 18');
  await page.keyboard.press('ControlOrMeta+F12');
  await expect(caret).toHaveText('Ln 5, Col 14');
  await goTo(page, '8:13');
  await page.keyboard.press('F12');
  await expect(caret).toHaveText('Ln 13, Col 17');
  await page.keyboard.press('Shift+Alt+H');
  await expect(page.getByRole('option').filter({ hasText: 'src/shapes.ts:8' })).toContainText('size');
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+P');
  await page.keyboard.insertText('@peri');
  await page.keyboard.press('Enter');
  await expect(caret).toHaveText('Ln 17, Col 17');
  await command('Outline');
  const outline = page.getByRole('tree', { name: 'Outline' });
  await expect(outline.getByRole('treeitem')).toHaveText([
    'Shape',
    'size',
    'Square',
    'side',
    'size',
    'area',
    'perimeter',
  ]);
  await expect(outline.getByRole('treeitem', { selected: true })).toHaveText('perimeter');
  await outline.getByText('Square').click();
  await expect(caret).toHaveText('Ln 5, Col 14');
  await expectAccessible(page);

  await page.keyboard.press('ControlOrMeta+P');
  await page.keyboard.insertText('#wall');
  await page.getByRole('option', { name: /wall.*windows\.ts:2/ }).click();
  await expect(outline).toContainText('wall');
});

test('renames across files that are not open, leaves them unsaved, and can take it back', async ({ launch }) => {
  const { page, read } = await launch({ files, open: ['src/shapes.ts'] });
  async function rename(name: string) {
    await goTo(page, '13:18');
    await page.keyboard.press('F2');
    await expect(page.locator('.rename-input')).toBeFocused();
    await page.keyboard.insertText(name);
    await page.keyboard.press('Enter');
    await expect(page.getByText('Renamed in 3 files, not saved yet.')).toBeVisible();
  }
  await expect(serverStatus(page)).toHaveText('TypeScript', { timeout: 30_000 });
  await rename('mistake');
  await expect(editorTabs(page)).toHaveCount(3);
  expect(read('src/main.ts')).toBe(MAIN);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(editorText(page)).toContainText('function area(');

  await rename('surface');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  for (const name of ['src/main.ts', 'src/windows.ts', 'src/shapes.ts'] as const) {
    await expect.poll(() => read(name)).toBe(files[name].replaceAll('area', 'surface'));
  }
});

test('offers quick fixes, formats, and follows .editorconfig', async ({ launch }) => {
  const editorconfig = '[*.ts]\nindent_style = tab\ninsert_final_newline = true\ntrim_trailing_whitespace = true\n';
  const draft = 'export function ring( ){\nreturn   perimeter(1)\n}\n/* note  \n*/';
  const { page, read } = await launch({
    files: { ...files, '.editorconfig': editorconfig, 'src/draft.ts': draft },
    open: ['src/draft.ts'],
  });
  await expect(page.getByTitle('Change Indentation')).toHaveText(/^Tabs/);
  await expect(page.locator('.squiggly-error')).toBeVisible({ timeout: 30_000 });
  await goTo(page, '2:12');
  await page.keyboard.press('ControlOrMeta+.');
  await expect(page.locator('.action-widget .focused')).toContainText('Add import from "./shapes"');
  await page.keyboard.press('Enter');
  await expect(editorText(page)).toContainText('import { perimeter }');
  await page.keyboard.press('Shift+Alt+F');
  await expect(editorText(page)).toContainText('ring() {');
  await page.keyboard.press('ControlOrMeta+S');
  await expect
    .poll(() => read('src/draft.ts'))
    .toBe('import { perimeter } from "./shapes";\n\nexport function ring() {\n\treturn perimeter(1)\n}\n/* note\n*/\n');
});

test("the project's own Biome lints beside TypeScript, and fixes and formats on save", async ({ launch }) => {
  const folder = scratchFolder({
    'biome.json':
      '{ "formatter": { "indentStyle": "space" }, "javascript": { "formatter": { "quoteStyle": "single" } } }',
    'a.ts': 'let name: number = "text"\n\nexport   { name }\n',
  });
  mkdirSync(`${folder}/node_modules/@biomejs`, { recursive: true });
  symlinkSync(resolve('node_modules/@biomejs/biome'), `${folder}/node_modules/@biomejs/biome`, 'junction');
  const settings = { 'editor.formatOnSave': true, 'editor.fixOnSave': true };
  const { page, read } = await launch({ folder, settings, open: ['a.ts'] });
  await showErrorsOf(page, 'TypeScript, Biome');
  await expect(errorRows(page)).toHaveText([/ts\(2322\)/, /biome\(lint\/style\/useConst\)/]);
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => read('a.ts')).toBe("const name: number = 'text';\n\nexport { name };\n");
  await expect(errorRows(page)).toHaveText([/ts\(2322\)/]);
});

test('a server that crashes comes back with the unsaved text, and one that hangs holds up nothing', async ({
  launch,
}) => {
  test.skip(process.platform === 'win32', 'Only a signal can freeze a process.');
  const { page, read } = await launch({ files, open: ['src/main.ts'], settings: { 'editor.formatOnSave': true } });
  const output = page.getByRole('region', { name: 'Output' }).locator('.view-lines');
  async function processNumber(run: number) {
    const started = async () =>
      [...(await output.innerText()).matchAll(/Process\s(\d+)/g)].map(([, pid]) => Number(pid));
    await expect.poll(started).toHaveLength(run);
    await expect(serverStatus(page)).toHaveText('TypeScript', { timeout: 30_000 });
    return (await started()).at(-1) as number;
  }
  await serverStatus(page).click();
  await page.getByRole('option', { name: /TypeScript: Show Output/ }).click();
  await goTo(page, '5');
  await page.keyboard.insertText('missing;');
  process.kill(await processNumber(1), 'SIGKILL');
  const second = await processNumber(2);
  await expect(page.locator('.squiggly-error')).toBeVisible();

  process.kill(second, 'SIGSTOP');
  await page.keyboard.type(' // still   here');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => read('src/main.ts')).toBe(`${MAIN}missing; // still   here`);
  await expect(page.getByText('main.ts was not formatted on save.')).toBeVisible();
  process.kill(second, 'SIGCONT');
});

test('no server runs in restricted mode, or for Markdown, whose headings make the outline', async ({ launch }) => {
  const { page, command } = await launch({
    files: { 'a.ts': 'export const wrong: number = "";', 'notes.md': '# One\n\n```\n# not one\n```\n\n## Two\n' },
    open: ['a.ts'],
    trust: false,
  });
  await showErrorsOf(page, 'No language server');
  await errorList(page).getByRole('button', { name: 'Trust This Folder' }).click();
  await page
    .locator('dialog')
    .getByRole('button', { name: /^Trust/ })
    .click();
  await expect(errorRows(page)).toHaveCount(1);

  await command('Stop Trusting This Folder');
  await expect(serverStatus(page)).toHaveText('No language server');
  await expect(errorRows(page)).toHaveCount(0);
  await openByName(page, 'notes.md');
  await page.keyboard.press('ControlOrMeta+Shift+O');
  await expect(page.getByRole('option')).toHaveText([/One.*line 1/, /Two.*line 7/]);
});

test('a missing server gets one hint, and a Python environment can be picked', async ({ launch }) => {
  const environment = (name: string, version: string) => ({
    [`${name}/pyvenv.cfg`]: `version = ${version}\n`,
    [`${name}/${process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'}`]: '',
  });
  const ide = await launch({
    files: { 'a.py': 'print(1)\n', ...environment('.venv', '3.12.1'), ...environment('old', '3.9.2') },
    settings: { 'languages.servers': { python: { command: ['no-such-server'] } } },
    open: ['a.py'],
  });
  await expect(ide.page.getByText(/need a language server\. no-such-server was not found/)).toBeVisible();
  await ide.page.getByRole('button', { name: '.venv (3.12.1)' }).click();
  await ide.page.getByRole('option', { name: /old/ }).click();
  await expect(ide.page.getByRole('button', { name: 'old (3.9.2)' })).toBeVisible();

  const page = await ide.restart('quit');
  await expect(page.getByRole('button', { name: 'old (3.9.2)' })).toBeVisible();
  await serverStatus(page).click();
  await expect(page.getByRole('option', { name: /Look Again/ })).toBeVisible();
  await expect(page.getByText(/need a language server/)).toHaveCount(0);
});
