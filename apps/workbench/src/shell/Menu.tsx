import './popups.css';
import { createSignal, For, type JSX, onCleanup, onMount, Show } from 'solid-js';
import { attempt } from '../core/commands.ts';
import { closeMenu, type MenuEntry, type MenuItem, openMenu } from '../core/menus.ts';
import { Icon } from '../ui/Icon.tsx';

interface MenuProps {
  label: string;
  entries: MenuEntry[];
  x: number;
  y: number;
  /** Where the right edge goes when the menu doesn't fit to the right of `x`. */
  flipAt?: number;
  takesFocus: boolean;
  onSideways?(step: -1 | 1): void;
}

interface Submenu {
  item: MenuItem;
  row: HTMLElement;
  byKeyboard: boolean;
}

const EDGE = 4;
const NARROWEST = 200;

/** A submenu that would open over the pointer waits for a click. */
function hasRoomBeside(row: HTMLElement): boolean {
  const { left, right } = row.getBoundingClientRect();
  return Math.max(left, innerWidth - right) >= NARROWEST;
}

function Menu(props: MenuProps): JSX.Element {
  const [submenu, setSubmenu] = createSignal<Submenu>();
  let element!: HTMLDivElement;
  const rows = (): HTMLElement[] => [...element.querySelectorAll<HTMLElement>('button:enabled')];

  onMount(() => {
    const { width, height } = element.getBoundingClientRect();
    const last = innerWidth - EDGE - width;
    const flipped = (props.flipAt ?? 0) - width;
    const left = props.x > last && flipped >= EDGE ? flipped : Math.min(props.x, last);
    element.style.left = `${Math.max(EDGE, left)}px`;
    element.style.top = `${Math.max(EDGE, Math.min(props.y, innerHeight - height - EDGE))}px`;
    if (props.takesFocus) (props.flipAt === undefined ? element : rows()[0])?.focus();
  });

  function choose(item: MenuItem, row: HTMLElement): void {
    if (item.items) {
      setSubmenu({ item, row, byKeyboard: true });
      return;
    }
    closeMenu();
    void attempt(() => item.run?.());
  }

  function onKeyDown(event: KeyboardEvent): void {
    const all = rows();
    const index = all.indexOf(document.activeElement as HTMLElement);
    const startsWithKey = (row: HTMLElement): boolean =>
      row.textContent.toLowerCase().startsWith(event.key.toLowerCase());
    if (event.key === 'ArrowDown') all[(index + 1) % all.length]?.focus();
    else if (event.key === 'ArrowUp') all.at(Math.max(index, 0) - 1)?.focus();
    else if (event.key === 'Home' || event.key === 'End') all.at(event.key === 'Home' ? 0 : -1)?.focus();
    else if (event.key === 'ArrowRight' && all[index]?.ariaHasPopup) all[index].click();
    else if (event.key === 'ArrowRight') props.onSideways?.(1);
    else if (event.key === 'ArrowLeft') props.onSideways?.(-1);
    else if (event.key === 'Escape' || event.key === 'Tab') closeMenu();
    else if (/^\w$/.test(event.key)) [...all.slice(index + 1), ...all].find(startsWithKey)?.focus();
    else return;
    event.preventDefault();
  }

  const drawItem = (item: MenuItem): JSX.Element => (
    <button
      type="button"
      {...(item.checked === undefined
        ? { role: 'menuitem' }
        : { role: 'menuitemcheckbox', 'aria-checked': item.checked })}
      tabIndex={-1}
      aria-label={item.label}
      disabled={item.enabled === false}
      aria-haspopup={item.items && 'menu'}
      aria-expanded={item.items && submenu()?.item === item}
      onClick={(event) => choose(item, event.currentTarget)}
      onMouseMove={({ currentTarget: row }) => {
        if (document.activeElement === row || submenu()?.item === item) return;
        row.focus();
        setSubmenu(item.items && hasRoomBeside(row) ? { item, row, byKeyboard: false } : undefined);
      }}
    >
      <Icon name={item.checked ? 'check' : 'blank'} />
      <span class="label">{item.label}</span>
      <kbd>{item.keys}</kbd>
      <Show when={item.items}>
        <Icon name="chevron-right" />
      </Show>
    </button>
  );

  return (
    <>
      <div ref={element} class="menu" role="menu" aria-label={props.label} tabIndex={-1} onKeyDown={onKeyDown}>
        <For each={props.entries}>{(entry) => (entry === 'separator' ? <hr /> : drawItem(entry))}</For>
      </div>
      <Show when={submenu()} keyed>
        {({ item, row, byKeyboard }) => {
          const { left, right, top } = row.getBoundingClientRect();
          const back = (): void => {
            row.focus();
            setSubmenu(undefined);
          };
          return (
            <Menu
              label={item.label}
              entries={item.items ?? []}
              x={right + 2}
              y={top - EDGE}
              flipAt={left - 2}
              takesFocus={byKeyboard}
              onSideways={(step) => (step < 0 ? back() : openMenu()?.onSideways?.(step))}
            />
          );
        }}
      </Show>
    </>
  );
}

export function MenuLayer(): JSX.Element {
  const closeFromOutside = (event: PointerEvent): void => {
    if (openMenu() && !(event.target as Element).closest('.menu, .menu-bar')) closeMenu();
  };
  window.addEventListener('pointerdown', closeFromOutside, true);
  onCleanup(() => window.removeEventListener('pointerdown', closeFromOutside, true));
  return (
    <Show when={openMenu()} keyed>
      {(menu) => <Menu {...menu} takesFocus />}
    </Show>
  );
}
