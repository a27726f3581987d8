import { baseName } from '@codalus/protocol';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { contributed } from '../core/feature.ts';
import { keyLabel } from '../core/keys.ts';
import { docks } from '../core/layout.ts';
import { closeMenu, MENU_BAR, type MenuEntry, menuEntries, openMenu, showMenu } from '../core/menus.ts';
import { quickOpen } from '../core/quick-pick.ts';
import { isMac, session } from '../core/session.ts';
import { CommandButton, Icon } from '../ui/Icon.tsx';
import { NativeMenuBar } from './NativeMenuBar.tsx';

function usedMenus(): string[] {
  const places = contributed('commands').flatMap((command) => command.menus ?? []);
  return MENU_BAR.filter((name) => places.some(({ menu }) => menu.split('/')[0] === name));
}

/** In a window too narrow for their names, the menus are the submenus of this one. */
const ALL_MENUS = 'Menu';
const NARROW = '(width < 720px)';

function entriesOf(name: string): MenuEntry[] {
  if (name !== ALL_MENUS) return menuEntries(name);
  return usedMenus().map((label) => ({ label, items: menuEntries(label) }));
}

function MenuBar({ names }: { names: string[] }): JSX.Element {
  const buttons: HTMLButtonElement[] = [];
  const [tabStop, setTabStop] = createSignal(0);
  const wrap = (index: number): number => (index + names.length) % names.length;

  function open(index: number): void {
    const [label, button] = [names[index], buttons[index]];
    if (!label || !button) return;
    const { left, bottom } = button.getBoundingClientRect();
    showMenu({
      label,
      entries: entriesOf(label),
      x: left,
      y: bottom + 2,
      onSideways: (by) => open(wrap(index + by)),
    });
  }

  function onKeyDown(event: KeyboardEvent, index: number): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) buttons[setTabStop(wrap(index + step))]?.focus();
    else if (event.key === 'ArrowDown') open(index);
  }

  return (
    <div class="menu-bar" role="menubar" aria-label="Menu bar">
      <For each={names}>
        {(name, index) => (
          <button
            ref={(button) => buttons.push(button)}
            type="button"
            role="menuitem"
            aria-label={name}
            aria-haspopup="menu"
            aria-expanded={openMenu()?.label === name}
            tabIndex={tabStop() === index() ? 0 : -1}
            // The editor keeps the focus, so that the menu's commands act on it.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => (openMenu()?.label === name ? closeMenu() : open(index()))}
            onMouseEnter={() => openMenu()?.onSideways && openMenu()?.label !== name && open(index())}
            onKeyDown={(event) => onKeyDown(event, index())}
          >
            {name === ALL_MENUS ? <Icon name="menu" /> : name}
          </button>
        )}
      </For>
    </div>
  );
}

export function TitleBar(): JSX.Element {
  const query = matchMedia(NARROW);
  const [narrow, setNarrow] = createSignal(query.matches);
  query.onchange = () => setNarrow(query.matches);
  return (
    <header class="title-bar">
      <div class="title-bar-start">
        <Show when={!(isMac && session.door === 'desktop')} fallback={<NativeMenuBar names={usedMenus()} />}>
          <Show when={narrow()} fallback={<MenuBar names={usedMenus()} />}>
            <MenuBar names={[ALL_MENUS]} />
          </Show>
        </Show>
      </div>
      <button type="button" class="title-search" onClick={() => quickOpen(session.folder ? '' : '>')}>
        <Icon name="search" />
        <span class="label">{session.folder ? baseName(session.folder) || session.folder : 'Codalus'}</span>
        <kbd>{keyLabel(session.folder ? 'go.file' : 'view.commandPalette')}</kbd>
      </button>
      <div class="title-bar-end">
        <CommandButton command="view.toggleSideBar" icon={`layout-sidebar-left${docks.side.open ? '' : '-off'}`} />
        <CommandButton command="view.togglePanel" icon={`layout-panel${docks.panel.open ? '' : '-off'}`} />
        <CommandButton command="view.toggleRightBar" icon={`layout-sidebar-right${docks.right.open ? '' : '-off'}`} />
      </div>
    </header>
  );
}
