import { createSignal } from 'solid-js';
import { createStore } from 'solid-js/store';
import { contributed, type Dock, type View } from './feature.ts';
import { recalled, remember, session } from './session.ts';

interface DockState {
  open: boolean;
  size: number;
  viewId?: string;
}

type Layout = Record<Dock, DockState>;

const [layout, setLayout] = createStore<Layout>({
  side: { open: false, size: 260 },
  panel: { open: false, size: 260 },
  right: { open: false, size: 400 },
});
const [focusRequest, setFocusRequest] = createSignal<{ viewId: string }>();

export const docks: Readonly<Layout> = layout;

/** A new value each time a view is to take the focus. */
export const viewToFocus = focusRequest;

export function restoreLayout(): void {
  setLayout(recalled<Layout>('layout') ?? { side: { ...layout.side, open: session.folder !== undefined } });
  remember('layout', () => layout);
}

export function viewsIn(dock: Dock): View[] {
  return contributed('views')
    .filter((view) => view.dock === dock)
    .sort((a, b) => a.order - b.order);
}

export function shownView(dock: Dock): View | undefined {
  if (!layout[dock].open) return undefined;
  const views = viewsIn(dock);
  return views.find((view) => view.id === layout[dock].viewId) ?? views[0];
}

function viewById(viewId: string): View {
  const view = contributed('views').find(({ id }) => id === viewId);
  if (!view) throw new Error(`There is no view "${viewId}".`);
  return view;
}

export function viewHasFocus(viewId: string): boolean {
  return document.activeElement?.closest('[data-view]')?.getAttribute('data-view') === viewId;
}

export function showView(viewId: string, { focus = true }: { focus?: boolean } = {}): void {
  setLayout(viewById(viewId).dock, { open: true, viewId });
  if (focus) setFocusRequest({ viewId });
}

/** Shows and focuses the view, or closes its dock when it has the focus already. */
export function toggleView(viewId: string): void {
  if (viewHasFocus(viewId)) toggleDock(viewById(viewId).dock);
  else showView(viewId);
}

export function toggleDock(dock: Dock): void {
  const hadFocus = document.activeElement?.closest(`[data-dock=${dock}]`);
  setLayout(dock, 'open', (open) => !open);
  if (hadFocus) focusWithin(document.querySelector('.editor-group.active'));
}

export function resizeDock(dock: Dock, size: number): void {
  setLayout(dock, 'size', Math.round(size));
}

/** Whether the element is in a dialog, quick pick or menu. These keep the focus, and give it back when they close. */
export function isInPopup(element: Element | null): boolean {
  return Boolean(element?.closest('dialog, .quick-pick, .menu'));
}

/** Focuses the container's text editor or its element marked `data-autofocus`, and says whether there was one. */
export function focusWithin(container: Element | null): boolean {
  const candidates = container?.querySelectorAll<HTMLElement>('[data-autofocus], .native-edit-context, .inputarea');
  const target = [...(candidates ?? [])].findLast((element) => element.checkVisibility());
  target?.focus();
  return target !== undefined;
}
