import type { TestItem, TestState } from '@codalus/protocol';
import { wordFilter } from '../../core/fuzzy.ts';

export type ShownState = TestState | 'not run';

/** An item in its place, with what is below it summed up. */
export interface Branch {
  item: TestItem;
  parent?: Branch;
  children: Branch[];
  state: ShownState;
  tests: number;
  failed: number;
}

export interface Outline {
  suites: Branch[];
  byId: ReadonlyMap<string, Branch>;
}

export interface Row {
  id: string;
  depth: number;
  label: string;
  expanded?: boolean;
  branch: Branch;
}

export const STATE_ICONS: Record<ShownState, { icon: string; tone: string }> = {
  failed: { icon: 'error', tone: 'tone-danger' },
  running: { icon: 'loading', tone: 'tone-muted' },
  queued: { icon: 'history', tone: 'tone-muted' },
  passed: { icon: 'pass', tone: 'tone-success' },
  'not run': { icon: 'circle-large-outline', tone: 'tone-muted' },
  skipped: { icon: 'circle-slash', tone: 'tone-warning' },
};
/** A group shows the first of these that it holds. */
const PRECEDENCE = Object.keys(STATE_ICONS) as ShownState[];

export function worstOf(states: readonly ShownState[]): ShownState {
  return PRECEDENCE.find((state) => states.includes(state)) ?? 'not run';
}

function inOrder({ item: a }: Branch, { item: b }: Branch): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return (a.line ?? Number.MAX_SAFE_INTEGER) - (b.line ?? Number.MAX_SAFE_INTEGER);
}

function sumUp(branch: Branch): void {
  const { item, children } = branch;
  const states = new Set<ShownState>(item.state && [item.state]);
  for (const child of children.sort(inOrder)) {
    sumUp(child);
    states.add(child.state);
    branch.tests += child.tests;
    branch.failed += child.failed;
  }
  branch.state = worstOf([...states]);
}

export function outlineOf(items: Iterable<TestItem>): Outline {
  const byId = new Map<string, Branch>();
  for (const item of items) {
    const counts = { tests: Number(item.kind === 'test'), failed: Number(item.state === 'failed') };
    byId.set(item.id, { item, children: [], state: 'not run', ...counts });
  }
  const suites: Branch[] = [];
  for (const branch of byId.values()) {
    branch.parent = byId.get(branch.item.parent ?? '');
    (branch.parent?.children ?? suites).push(branch);
  }
  for (const suite of suites.sort(inOrder)) sumUp(suite);
  return { suites, byId };
}

export function* branchesUnder(branches: readonly Branch[]): Generator<Branch> {
  for (const branch of branches) {
    yield branch;
    if (branch.children.length > 0) yield* branchesUnder(branch.children);
  }
}

/** The groups around it and its own name, or a file's name. */
export function fullName({ item, parent }: Branch): string {
  return parent && (parent.item.kind === 'group' || parent.item.kind === 'test')
    ? `${fullName(parent)} › ${item.name}`
    : item.name;
}

interface RowOptions {
  /** Every word must be in a test's path or names. One that starts with `!` must not. */
  filter: string;
  onlyFailed: boolean;
  /** Whether a branch shows its children. */
  isExpanded(branch: Branch): boolean;
  /** A file's path as the filter sees it. */
  pathOf(item: TestItem): string;
}

/** The rows on show. A lone suite gets none of its own. */
export function rowsOf({ suites }: Outline, { filter, onlyFailed, isExpanded, pathOf }: RowOptions): Row[] {
  const matches = wordFilter(filter);
  const isFiltered = onlyFailed || matches !== undefined;
  const rows: Row[] = [];

  /** Says whether the branch passes the filter. */
  function visit(branch: Branch, depth: number, above: string): boolean {
    const { item, children } = branch;
    if (onlyFailed && branch.failed === 0) return false;
    const text = matches ? `${above} ${item.kind === 'file' ? pathOf(item) : item.name}` : '';
    const expanded = children.length > 0 ? isExpanded(branch) : undefined;
    const at = rows.push({ id: item.id, depth, label: item.name, expanded, branch }) - 1;
    let passes = (children.length === 0 || item.state === 'failed') && (matches?.(text) ?? true);
    if (expanded || isFiltered) for (const child of children) passes = visit(child, depth + 1, text) || passes;
    if (isFiltered && !passes) rows.length = at;
    else if (!expanded) rows.length = at + 1;
    return passes;
  }

  for (const branch of suites.length === 1 ? (suites[0]?.children ?? []) : suites) visit(branch, 0, '');
  return rows;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
