import { expect, test } from './fixture.ts';
import { editorTabs, expectAccessible, explorerRow, typeAtStart } from './workbench.ts';

/** A black bitmap, four pixels wide. */
function bitmap(height: number) {
  const bytes = Buffer.alloc(54 + 12 * height);
  bytes.write('BM');
  for (const [offset, value] of [
    [2, bytes.length],
    [10, 54],
    [14, 40],
    [18, 4],
    [22, height],
    [26, (24 << 16) | 1],
  ]) {
    bytes.writeUInt32LE(value, offset);
  }
  return bytes;
}

test('a picture opens as a picture, zooms, and follows its file', async ({ launch }) => {
  const ide = await launch({ files: { 'a.bmp': bitmap(2), 'fake.png': 'text' }, open: ['a.bmp'] });
  const { page } = ide;
  await expect(page.getByText('4 × 2, 78 bytes')).toBeVisible();
  await page.getByRole('button', { name: 'Zoom In' }).click();
  await expect(page.getByRole('img', { name: 'a.bmp' })).toHaveCSS('width', '8px');
  ide.write('a.bmp', bitmap(3));
  await expect(page.getByText('4 × 3')).toBeVisible();
  await explorerRow(page, 'fake.png').click();
  await expect(page.getByText('This file is not a picture')).toBeVisible();
});

test('Markdown previews unsaved text, with local pictures and links, and nothing remote or live', async ({
  launch,
}) => {
  const readme =
    '\n\n![mine](../art/my%20picture.bmp) ![theirs](https://example.invalid/a.png) [next](next.md) <img src=x onerror=alert(1)>\n';
  const files = { 'docs/a.md': readme, 'docs/next.md': '# Next page', 'art/my picture.bmp': bitmap(2) };
  const ide = await launch({ files, open: ['docs/a.md'] });
  const { page } = ide;
  await typeAtStart(page, 'mine', '# First');
  await page.getByRole('button', { name: 'Open Preview to the Side' }).click();
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('heading')).toHaveText('First');
  await editorTabs(page).first().click();
  await page.keyboard.insertText(' words');
  await expect(preview.getByRole('heading')).toHaveText('First words');
  await expect(preview.locator('img')).toHaveJSProperty('naturalWidth', 4);
  await expect(preview).toContainText('<img src=x');
  await expectAccessible(page);
  await preview.getByRole('link', { name: 'next' }).click();
  await expect(preview.getByRole('heading')).toHaveText('Next page');
});
