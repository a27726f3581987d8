import { baseName, parentPath } from '@codalus/protocol';
import { createEffect, createSignal, For, type JSX, Show } from 'solid-js';
import { attempt, canRun } from '../core/commands.ts';
import { contributed } from '../core/feature.ts';
import { menuEntries, showContextMenu } from '../core/menus.ts';
import { shortPath } from '../core/session.ts';
import { DecoratedName, FileIcon } from '../ui/FileLabel.tsx';
import { CommandButton, Icon } from '../ui/Icon.tsx';
import { onResize } from '../ui/resizing.ts';
import { closeTabs } from './closing.ts';
import { activateTab, type Group, kindOf, moveTab, replicaOf, type Tab, titleOf, updateTab } from './tabs.ts';

export const TAB_DRAG_TYPE = 'application/x-codalus-tab';

/** Makes an element take tabs that are dropped on it. */
export function tabDropTarget(groupId: string, beforeId?: string): JSX.HTMLAttributes<HTMLDivElement> {
  return {
    onDragOver(event) {
      if (event.dataTransfer?.types.includes(TAB_DRAG_TYPE)) event.preventDefault();
    },
    onDrop(event) {
      const tabId = event.dataTransfer?.getData(TAB_DRAG_TYPE);
      if (!tabId || event.defaultPrevented) return;
      event.preventDefault();
      moveTab(tabId, groupId, beforeId);
    },
  };
}

function TabButton(props: { group: Group; tab: Tab }): JSX.Element {
  const { group, tab } = props;
  const [dropHere, setDropHere] = createSignal(false);
  const isActive = (): boolean => group.activeId === tab.id;
  const isDirty = (): boolean => replicaOf(tab)?.dirty ?? false;
  const close = (): Promise<void> => attempt(() => closeTabs([tab]));
  const hasNamesake = (): boolean => group.tabs.some((other) => other !== tab && titleOf(other) === titleOf(tab));
  let element!: HTMLDivElement;

  createEffect(() => isActive() && requestAnimationFrame(() => element.scrollIntoView({ inline: 'nearest' })));

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const index = group.tabs.indexOf(tab) + (step ?? 0);
    const neighbour = step && group.tabs[index];
    if (neighbour) {
      activateTab(neighbour.id, { focus: false });
      element.parentElement?.querySelectorAll<HTMLElement>('[role=tab]')[index]?.focus();
    } else if (event.key === 'Enter') activateTab(tab.id);
    else if (event.key === 'Delete') void close();
  }

  return (
    <div
      ref={element}
      {...tabDropTarget(group.id, tab.id)}
      role="tab"
      class="tab"
      classList={{
        preview: tab.preview,
        dirty: isDirty(),
        deleted: replicaOf(tab)?.state.disk === 'deleted',
        'drop-here': dropHere(),
      }}
      tabIndex={isActive() ? 0 : -1}
      aria-selected={isActive()}
      title={tab.path && shortPath(tab.path)}
      draggable="true"
      onClick={() => activateTab(tab.id)}
      onDblClick={() => updateTab(tab.id, { preview: false })}
      onAuxClick={(event) => event.button === 1 && close()}
      onKeyDown={onKeyDown}
      onContextMenu={(event) =>
        showContextMenu(event, menuEntries('tab', { tabId: tab.id, path: tab.path, kind: 'file' }))
      }
      onDragStart={(event) => event.dataTransfer?.setData(TAB_DRAG_TYPE, tab.id)}
      onDragEnter={(event) => setDropHere(event.dataTransfer?.types.includes(TAB_DRAG_TYPE) ?? false)}
      onDragLeave={() => setDropHere(false)}
      on:drop={() => setDropHere(false)}
    >
      <Show when={kindOf(tab)?.icon} fallback={<FileIcon path={tab.path ?? ''} />}>
        {(icon) => <Icon name={icon()} class="file-icon" />}
      </Show>
      <Show when={tab.path} fallback={<span class="label">{titleOf(tab)}</span>}>
        {(path) => (
          <>
            <DecoratedName path={path()} kind="file">
              {titleOf(tab)}
            </DecoratedName>
            <Show when={hasNamesake()}>
              <span class="description">{baseName(parentPath(path()))}</span>
            </Show>
          </>
        )}
      </Show>
      <Show when={isDirty()}>
        <Icon name="circle-filled" label="unsaved" class="dirty-mark" />
      </Show>
      {/* A tab may hold no button of its own. From the keyboard, Delete closes it. */}
      <span
        class="tab-close"
        aria-hidden="true"
        title="Close"
        onClick={(event) => {
          event.stopPropagation();
          void close();
        }}
      >
        <Icon name="close" />
      </span>
    </div>
  );
}

export function TabBar(props: { group: Group }): JSX.Element {
  // Opening the chat narrows the bar, which must not push the active tab out of sight.
  const keepInSight = onResize((bar) =>
    bar.querySelector('[aria-selected="true"]')?.scrollIntoView({ inline: 'nearest', block: 'nearest' }),
  );
  return (
    <div class="tab-bar" {...tabDropTarget(props.group.id)}>
      <div
        ref={keepInSight}
        class="tabs"
        role="tablist"
        aria-label="Open editors"
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
      >
        <For each={props.group.tabs}>{(tab) => <TabButton group={props.group} tab={tab} />}</For>
      </div>
      <For each={contributed('commands').filter((command) => command.tabBarIcon && canRun(command))}>
        {(command) => <CommandButton command={command.id} icon={command.tabBarIcon as string} />}
      </For>
    </div>
  );
}
