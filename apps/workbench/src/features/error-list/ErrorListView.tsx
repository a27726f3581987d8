import { count } from '@codalus/protocol';
import { openInBrowser } from '../../core/browser.ts';
import { wordFilter } from '../../core/fuzzy.ts';
import { pause } from '../pausing/state.ts';
import './error-list.css';
import { baseName, type Diagnostic } from '@codalus/protocol';
import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { attempt, runCommand } from '../../core/commands.ts';
import type { MenuEntry } from '../../core/menus.ts';
import { shortFolder, shortPath, trust } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { FileIcon } from '../../ui/FileLabel.tsx';
import { Icon } from '../../ui/Icon.tsx';
import { Tree, type TreeRow } from '../../ui/Tree.tsx';
import { createTreeSelection } from '../../ui/tree-selection.ts';
import { isAiOn } from '../ai/status.ts';
import { type Counts, countsIn, messages } from './messages.ts';

type Listed = Diagnostic & { severity: keyof Counts };

/** A file's row has all of its messages that are on show, and a message's row has the one. */
interface Row extends TreeRow {
  path: string;
  diagnostics: Listed[];
}

const SEVERITIES = {
  error: { noun: 'Error', tone: 'tone-danger' },
  warning: { noun: 'Warning', tone: 'tone-warning' },
  info: { noun: 'Message', tone: 'tone-muted' },
};
const ALL_SHOWN = { error: true, warning: true, info: true };

const origin = ({ source, code }: Diagnostic): string => (code ? `${source}(${code})` : source);

/** As compilers print it, so that terminals and chats can take it for a link. */
function asText(diagnostic: Diagnostic): string {
  const { path, line, column, severity, message } = diagnostic;
  return `${[shortPath(path), line, column].filter(Boolean).join(':')}: ${severity}: ${message} [${origin(diagnostic)}]`;
}

const searchedText = (one: Diagnostic): string => `${shortPath(one.path)} ${one.message} ${origin(one)}`;

function MessageRow(props: { diagnostic: Listed }): JSX.Element {
  const kind = (): { noun: string; tone: string } => SEVERITIES[props.diagnostic.severity];
  const place = (): string => {
    const { line, column } = props.diagnostic;
    return line ? `Ln ${line}${column ? `, Col ${column}` : ''}` : '';
  };
  return (
    <>
      <Icon name={props.diagnostic.severity} label={kind().noun} class={`severity ${kind().tone}`} />
      <span class="label" title={props.diagnostic.message}>
        {props.diagnostic.message}
      </span>
      <span class="description origin">{origin(props.diagnostic)}</span>
      <span class="description place">{place()}</span>
    </>
  );
}

function FileRow(props: { row: Row }): JSX.Element {
  return (
    <>
      <FileIcon path={props.row.path} />
      <span>{props.row.label}</span>
      <span class="description">{shortFolder(props.row.path)}</span>
      <span class="badge">{props.row.diagnostics.length}</span>
    </>
  );
}

function NoMessages(): JSX.Element {
  return (
    <Show
      when={trust() === 'trusted'}
      fallback={
        <>
          <p>Files are checked only in a trusted folder.</p>
          <button type="button" class="button" onClick={() => runCommand('trust.grant')}>
            Trust This Folder
          </button>
        </>
      }
    >
      <Show
        when={pause()}
        fallback={<p>No errors or warnings. Open files are checked as you type; build to check the rest.</p>}
      >
        <p>Files aren't checked while the folder's code is paused.</p>
        <button type="button" class="button" onClick={() => runCommand('pausing.review')}>
          Review and Resume…
        </button>
      </Show>
    </Show>
  );
}

export function ErrorListView(props: { visible: boolean }): JSX.Element {
  const [filter, setFilter] = createSignal('');
  const [shown, setShown] = createStore({ ...ALL_SHOWN });
  const [collapsed, setCollapsed] = createSignal<ReadonlySet<string>>(new Set());
  const selection = createTreeSelection();
  const total = (): number => countsIn().error + countsIn().warning + countsIn().info;

  const files = createMemo((last: Row[]) => {
    if (!props.visible) return last;
    const matches = wordFilter(filter());
    const isShown = (one: Diagnostic): one is Listed =>
      one.severity !== 'hint' && shown[one.severity] && (!matches || matches(searchedText(one)));
    const isClean = ({ diagnostics }: Row): number => Number(diagnostics[0]?.severity !== 'error');
    return [...messages()]
      .map(
        ([path, all]): Row => ({ id: path, path, depth: 0, label: baseName(path), diagnostics: all.filter(isShown) }),
      )
      .filter(({ diagnostics }) => diagnostics.length > 0)
      .sort((a, b) => isClean(a) - isClean(b) || (a.path < b.path ? -1 : 1));
  }, []);

  const rows = createMemo(() =>
    files().flatMap((file): Row[] => {
      const expanded = !collapsed().has(file.path);
      const children = (expanded ? file.diagnostics : []).map((diagnostic, index) => ({
        id: `${file.path}\n${index}`,
        path: file.path,
        depth: 1,
        label: diagnostic.message,
        diagnostics: [diagnostic],
      }));
      return [{ ...file, expanded }, ...children];
    }),
  );

  const diagnosticsOf = (some: Row[]): Listed[] => [...new Set(some.flatMap(({ diagnostics }) => diagnostics))];
  const chosen = (): Listed[] => diagnosticsOf(rows().filter(({ id }) => selection.selected().has(id)));
  const copy = (lines: string[]): Promise<void> => attempt(() => navigator.clipboard.writeText(lines.join('\n')));

  function menu(row: Row | undefined): MenuEntry[] {
    const { codeUrl, path, line, message } = (row?.depth === 1 && row.diagnostics[0]) || {};
    const fix = path &&
      line && {
        label: 'Fix with AI',
        run: async () => (await import('../ai-actions/editor-actions.ts')).fix({ path, line, message }),
      };
    const explain = { label: 'Explain This Rule', run: () => openInBrowser(codeUrl) };
    return [
      ...(fix && isAiOn() ? ([fix, 'separator'] as MenuEntry[]) : []),
      { label: 'Copy', enabled: row !== undefined, run: () => copy(chosen().map(asText)) },
      { label: 'Copy Message', enabled: row !== undefined, run: () => copy(chosen().map(({ message }) => message)) },
      { label: 'Copy All', run: () => copy(diagnosticsOf(files()).map(asText)) },
      ...(codeUrl?.startsWith('https://') ? (['separator', explain] as MenuEntry[]) : []),
    ];
  }

  function copyOnKey(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.code !== 'KeyC' || chosen().length === 0) return;
    event.preventDefault();
    void copy(chosen().map(asText));
  }

  function toggle({ path }: Row): void {
    setCollapsed((all) => new Set(all.has(path) ? [...all].filter((other) => other !== path) : [...all, path]));
  }

  function showAll(): void {
    setFilter('');
    setShown(ALL_SHOWN);
  }

  return (
    <>
      <div class="view-actions error-filters">
        <For each={['error', 'warning', 'info'] as const}>
          {(severity) => (
            <button
              type="button"
              aria-pressed={shown[severity]}
              aria-label={count(countsIn()[severity], SEVERITIES[severity].noun)}
              title={`${shown[severity] ? 'Hide' : 'Show'} ${SEVERITIES[severity].noun}s`}
              onClick={() => setShown(severity, (was) => !was)}
            >
              <Icon name={severity} class={shown[severity] ? SEVERITIES[severity].tone : ''} />
              {countsIn()[severity]}
            </button>
          )}
        </For>
        <input
          class="field small"
          aria-label="Filter errors"
          placeholder="Filter (!word leaves out)"
          value={filter()}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </div>
      <Show
        when={rows().length > 0}
        fallback={
          <div class="empty-state">
            <Show when={total() > 0} fallback={<NoMessages />}>
              <p>The filters hide {count(total(), 'item')}.</p>
              <button type="button" class="button" onClick={showAll}>
                Show All
              </button>
            </Show>
          </div>
        }
      >
        <div class="error-list" on:keydown={copyOnKey}>
          <Tree
            label="Errors and warnings"
            rows={rows()}
            selection={selection}
            multiple
            autofocus
            menu={menu}
            onToggle={toggle}
            onOpen={({ path, diagnostics: [first] }, { preview }) =>
              openFile(path, { line: first?.line, column: first?.column, preview, focus: !preview })
            }
          >
            {(row) => (
              <Show when={row().depth === 1} fallback={<FileRow row={row()} />}>
                <MessageRow diagnostic={row().diagnostics[0] as Listed} />
              </Show>
            )}
          </Tree>
        </div>
      </Show>
    </>
  );
}
