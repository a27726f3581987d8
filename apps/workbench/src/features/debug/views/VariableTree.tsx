import { type DebugVariable, messageOf, type VariableChildren } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, Show } from 'solid-js';
import { attempt } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import type { MenuEntry } from '../../../core/menus.ts';
import { inputBox } from '../../../core/quick-pick.ts';
import { Tree, type TreeRow } from '../../../ui/Tree.tsx';
import type { TreeSelection } from '../../../ui/tree-selection.ts';
import { noteValueChange } from '../focus.ts';
import { debugState } from '../state.ts';

export interface Shown extends DebugVariable {
  /** `value` says why there is none. */
  failed?: boolean;
}

interface VariableRow extends TreeRow {
  variable: Shown;
  parent?: VariableChildren;
}

interface VariableTreeProps {
  label: string;
  /** A new list reads all that is open again. The old rows stay until then, so that a step doesn't flicker. */
  roots: readonly Shown[];
  selection?: TreeSelection;
  isOpenAtFirst?(root: Shown, index: number): boolean;
  /** Makes it as tall as its rows, up to this many. */
  fitRows?: number;
  onOpenRoot?(root: Shown): void;
  rootMenu?(root: Shown): MenuEntry[];
  rootActions?(root: () => Shown): JSX.Element;
}

function tintOf({ value, failed }: Shown): string {
  if (failed) return 'tone-muted';
  if (/^["'`]/.test(value)) return 'tint-string';
  if (/^-?\d[\d._e+-]*n?$/i.test(value)) return 'tint-number';
  return /^(true|false|null|undefined|none|nil)$/i.test(value) ? 'tint-keyword' : 'tone-muted';
}

async function setValue({ variable: { name, value: before }, parent }: VariableRow): Promise<void> {
  if (!parent || !debugState()?.canSetVariable) return;
  const value = await inputBox({
    title: `Set ${name}`,
    prompt: 'An expression in the language of the program.',
    value: before,
  });
  if (value?.trim() && value !== before) await host.debug.setVariable({ reference: parent.reference, name, value });
  noteValueChange();
}

export function VariableTree(props: VariableTreeProps): JSX.Element {
  const [toggled, setToggled] = createSignal<Record<string, boolean>>({});
  const [rows, setRows] = createSignal<VariableRow[]>([]);
  const loaded = createMemo(
    on(
      () => props.roots,
      () => new Map<string, Promise<Shown[]>>(),
    ),
  );

  async function rowsOf(variables: readonly Shown[], above?: VariableRow): Promise<VariableRow[]> {
    const cache = loaded();
    const uses = new Map<string, number>();
    const lists = variables.map(async (variable, index) => {
      const { name, children } = variable;
      uses.set(name, (uses.get(name) ?? 0) + 1);
      // By name, so that what was open is open after a step too.
      const id = `${above?.id ?? ''}\n${uses.get(name)} ${name}`;
      const expanded = children && (toggled()[id] ?? (!above && props.isOpenAtFirst?.(variable, index)) ?? false);
      const row = {
        id,
        depth: above ? above.depth + 1 : 0,
        label: name,
        expanded,
        variable,
        parent: above?.variable.children,
      };
      if (!expanded) return [row];
      const failure = (error: unknown): Shown[] => [{ name: '', value: messageOf(error), failed: true }];
      const inside = cache.get(id) ?? host.debug.variables(children).catch(failure);
      cache.set(id, inside);
      return [row, ...(await rowsOf(await inside, row))];
    });
    return (await Promise.all(lists)).flat();
  }

  createEffect(
    on([loaded, toggled], () => {
      let isCurrent = true;
      onCleanup(() => {
        isCurrent = false;
      });
      void rowsOf(props.roots).then((next) => isCurrent && setRows(next));
    }),
  );

  function menu(row: VariableRow | undefined): MenuEntry[] {
    if (!row) return [];
    const copy = {
      label: 'Copy Value',
      enabled: row.variable.value !== '',
      run: () => navigator.clipboard.writeText(row.variable.value),
    };
    if (!row.parent) return [copy, ...(props.rootMenu?.(row.variable) ?? [])];
    return [copy, { label: 'Set Value…', enabled: debugState()?.canSetVariable, run: () => setValue(row) }];
  }

  const fitted = (): string | undefined =>
    props.fitRows ? `${24 * Math.min(props.fitRows, rows().length)}px` : undefined;
  return (
    <div class="variable-tree" style={{ height: fitted() }}>
      <Tree
        label={props.label}
        rows={rows()}
        selection={props.selection}
        menu={menu}
        onToggle={({ id, expanded }) => setToggled((all) => ({ ...all, [id]: !expanded }))}
        onOpen={(row, { preview }) =>
          preview || attempt(() => (row.parent ? setValue(row) : props.onOpenRoot?.(row.variable)))
        }
      >
        {(row) => (
          <>
            <span
              class="label variable"
              classList={{ leaf: row().expanded === undefined }}
              title={row().variable.value.slice(0, 1000)}
            >
              {row().variable.name}
              <Show when={row().variable.value}>
                {row().variable.name && ': '}
                <span class={tintOf(row().variable)}>{row().variable.value.slice(0, 500)}</span>
              </Show>
            </span>
            <Show when={row().depth === 0}>{props.rootActions?.(() => row().variable)}</Show>
          </>
        )}
      </Tree>
    </div>
  );
}
