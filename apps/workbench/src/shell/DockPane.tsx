import { createEffect, createMemo, For, type JSX, on, onMount, Show } from 'solid-js';
import type { Dock, View } from '../core/feature.ts';
import {
  docks,
  focusWithin,
  resizeDock,
  shownView,
  showView,
  toggleDock,
  viewsIn,
  viewToFocus,
} from '../core/layout.ts';
import { everTrue } from '../core/when-loaded.ts';
import { Icon, IconButton } from '../ui/Icon.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Sash } from '../ui/Sash.tsx';

const SHAPES = {
  side: { name: 'Side Bar', grows: 'right', min: 180 },
  panel: { name: 'Panel', grows: 'up', min: 100 },
  right: { name: 'Right Bar', grows: 'left', min: 280 },
} as const;

function ViewRegion(props: { view: View }): JSX.Element {
  const { view } = props;
  const visible = createMemo(() => shownView(view.dock) === view);
  const wasShown = everTrue(() => visible());
  let region!: HTMLElement;

  const takeFocus = (): void => {
    if (viewToFocus()?.viewId === view.id && visible() && !focusWithin(region)) region.focus();
  };

  // What is typed before the view's field exists waits for it. Half of a shell command must never run by itself.
  let typedAhead = '';
  function keepKey({ target, key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (target !== region || ctrlKey || metaKey) return;
    if (key === 'Backspace') typedAhead = typedAhead.slice(0, -1);
    else if (key.length === 1) typedAhead += key;
  }
  function deliverKeys({ target }: FocusEvent): void {
    const text = typedAhead;
    typedAhead = '';
    if (text && (target as Element).matches('input, textarea')) document.execCommand('insertText', false, text);
  }

  // Also while the view's code is loading, or the next keys would go into the editor.
  createEffect(on(viewToFocus, takeFocus));

  return (
    <Show when={wasShown()}>
      <section
        ref={region}
        class="view"
        data-view={view.id}
        aria-label={view.title}
        tabIndex={-1}
        hidden={!visible()}
        on:keydown={keepKey}
        on:focusin={deliverKeys}
      >
        <Show when={view.dock !== 'panel'}>
          <h2 class="view-title">{view.title}</h2>
        </Show>
        <Loaded name={view.title} load={view.load}>
          {(Content) => {
            onMount(() => document.activeElement === region && focusWithin(region));
            return <Content visible={visible()} />;
          }}
        </Loaded>
      </section>
    </Show>
  );
}

function ViewSwitcher(props: { dock: Dock }): JSX.Element {
  return (
    <div class="view-switcher" role="tablist" aria-label={`${SHAPES[props.dock].name} views`}>
      <For each={viewsIn(props.dock)}>
        {(view) => (
          <button
            type="button"
            role="tab"
            aria-label={view.title}
            aria-selected={shownView(props.dock) === view}
            title={view.title}
            onClick={() => showView(view.id)}
          >
            <Icon name={view.icon} />
            {props.dock !== 'side' && <span class="view-name">{view.title}</span>}
            <Show when={view.badge?.()}>
              {(count) => <span class="badge">{count() > 999 ? '999+' : count()}</span>}
            </Show>
          </button>
        )}
      </For>
    </div>
  );
}

export function DockPane(props: { dock: Dock }): JSX.Element {
  const { dock } = props;
  const { name, grows, min } = SHAPES[dock];
  const isOpen = (): boolean => shownView(dock) !== undefined;
  const sash = (
    <Show when={isOpen()}>
      <Sash
        label={`Resize ${name}`}
        grows={grows}
        size={docks[dock].size}
        min={min}
        max={() => (dock === 'panel' ? 0.8 * window.innerHeight : 0.6 * window.innerWidth)}
        onResize={(size) => resizeDock(dock, size)}
      />
    </Show>
  );
  return (
    <>
      {dock !== 'side' && sash}
      <div class="dock" data-dock={dock} hidden={!isOpen()} style={{ 'flex-basis': `${docks[dock].size}px` }}>
        <Show when={dock === 'panel' || viewsIn(dock).length > 1}>
          <ViewSwitcher dock={dock} />
        </Show>
        <For each={viewsIn(dock)}>{(view) => <ViewRegion view={view} />}</For>
        <Show when={dock !== 'side'}>
          <IconButton class="dock-close" icon="close" label={`Close ${name}`} onClick={() => toggleDock(dock)} />
        </Show>
      </div>
      {dock === 'side' && sash}
    </>
  );
}
