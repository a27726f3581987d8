import AxeBuilder from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';

/** The text on screen in the active editor. Monaco draws spaces as no-break spaces, which Playwright treats alike. */
export const editorText = (page: Page): Locator => page.locator('.editor-group.active .view-lines:visible').last();

export const editorTabs = (page: Page): Locator => page.getByRole('tablist', { name: 'Open editors' }).getByRole('tab');

export const explorerRow = (page: Page, name: string): Locator =>
  page
    .getByRole('tree', { name: 'Explorer' })
    .getByRole('treeitem')
    .filter({ has: page.getByText(name, { exact: true }) });

/** What a dialog does shows a moment before it closes, and until then it keeps the keys and the focus. */
export function dialogsClosed(page: Page): Promise<void> {
  return expect(page.locator('dialog:modal')).toHaveCount(0);
}

/** Types at the very start of the active editor, once it shows the given text. */
export async function typeAtStart(page: Page, shown: string, text: string): Promise<void> {
  await expect(editorText(page)).toContainText(shown);
  await editorText(page).click({ position: { x: 2, y: 8 } });
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.insertText(text);
}

export async function chooseFromMenu(page: Page, ...path: string[]): Promise<void> {
  for (const name of path)
    await page
      .locator('[role^=menuitem]')
      .and(page.getByLabel(name, { exact: true }).or(page.getByText(name, { exact: true })))
      .last()
      .click();
}

export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

/** What doesn't fit in the lowest window has to scroll inside the dialog, or its buttons are out of reach. */
export async function expectDialogToFit(page: Page): Promise<void> {
  const size = page.viewportSize();
  if (!size) return;
  await page.setViewportSize({ ...size, height: 400 });
  await expect(page.locator('dialog:modal')).toBeInViewport({ ratio: 0.999 });
  await page.setViewportSize(size);
}
