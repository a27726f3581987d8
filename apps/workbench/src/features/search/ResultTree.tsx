import { baseName, type FileMatches, type TextMatch } from '@codalus/protocol';
import { createMemo, createSignal, type JSX, Show } from 'solid-js';
import { attempt, runCommand } from '../../core/commands.ts';
import type { MenuEntry } from '../../core/menus.ts';
import { shortFolder } from '../../core/session.ts';
import { openFile, openTab } from '../../editors/tabs.ts';
import { FileIcon } from '../../ui/FileLabel.tsx';
import { IconButton } from '../../ui/Icon.tsx';
import { Tree, type TreeRow } from '../../ui/Tree.tsx';
import { form } from './form.ts';
import { dismiss, matchId, replace, results } from './results.ts';
import { endOfMatch } from './shifting.ts';

interface ResultRow extends TreeRow {
  file: FileMatches;
  match?: TextMatch;
}

const MOST_SHOWN_OF_A_MATCH = 200;
const oneLine = (text: string): string => text.slice(0, MOST_SHOWN_OF_A_MATCH).replaceAll('\n', '⏎');

function open({ file: { path }, match }: ResultRow, { preview }: { preview: boolean }): void {
  if (!match) return;
  const how = { preview, focus: !preview };
  if (form.replacing && preview) {
    openTab({ kind: 'replace-preview', path, title: `${baseName(path)} (replace preview)` }, how);
    return;
  }
  const end = endOfMatch(match);
  const selection = {
    startLineNumber: match.line,
    startColumn: match.column,
    endLineNumber: end.line,
    endColumn: end.column,
  };
  openFile(path, { ...how, selection });
}

function replaceRow({ file, match }: ResultRow): Promise<void> {
  return attempt(() => replace([match ? { path: file.path, matches: [match] } : file]));
}

function menu(row: ResultRow | undefined): MenuEntry[] {
  if (!row) return [];
  return [
    { label: 'Replace', enabled: form.replacing, run: () => replaceRow(row) },
    { label: 'Dismiss', run: () => dismiss(row.id) },
    'separator',
    { label: 'Copy Path', run: () => runCommand('file.copyPath', { path: row.file.path }) },
  ];
}

function MatchText(props: { match: TextMatch }): JSX.Element {
  return (
    <span class="label search-match">
      {props.match.before}
      <Show when={props.match.replacement !== undefined} fallback={<mark>{oneLine(props.match.text)}</mark>}>
        <del>{oneLine(props.match.text)}</del>
        <ins>{oneLine(props.match.replacement ?? '')}</ins>
      </Show>
      {props.match.after}
    </span>
  );
}

export function ResultTree(): JSX.Element {
  const [collapsed, setCollapsed] = createSignal<ReadonlySet<string>>(new Set());
  const rows = createMemo(() =>
    results().flatMap((file): ResultRow[] => {
      const expanded = !collapsed().has(file.path);
      const matches = expanded ? file.matches : [];
      return [
        { id: file.path, depth: 0, label: baseName(file.path), expanded, file },
        ...matches.map((match) => ({ id: matchId(file.path, match), depth: 1, label: match.text, file, match })),
      ];
    }),
  );

  function toggle({ id, expanded }: ResultRow): void {
    setCollapsed((all) => new Set(expanded ? [...all, id] : [...all].filter((path) => path !== id)));
  }

  return (
    <Show when={rows().length > 0}>
      <Tree label="Search results" rows={rows()} onToggle={toggle} onOpen={open} menu={menu}>
        {(row) => (
          <>
            <Show
              when={row().match}
              fallback={
                <>
                  <FileIcon path={row().file.path} />
                  <span class="search-file">{row().label}</span>
                  <span class="label description">{shortFolder(row().file.path)}</span>
                  <span class="badge">{row().file.matches.length}</span>
                </>
              }
            >
              {(match) => <MatchText match={match()} />}
            </Show>
            <span class="row-actions">
              <Show when={form.replacing}>
                <IconButton icon="replace" label="Replace" tabIndex={-1} onClick={() => replaceRow(row())} />
              </Show>
              <IconButton icon="close" label="Dismiss" tabIndex={-1} onClick={() => dismiss(row().id)} />
            </span>
          </>
        )}
      </Tree>
    </Show>
  );
}
