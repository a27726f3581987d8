import { isInPopup } from '../core/layout.ts';
import { everTrue } from '../core/when-loaded.ts';
import { forgoFocus } from './tabs.ts';
import './editors.css';
import { createEffect, createMemo, For, type JSX, Show } from 'solid-js';
import { focusWithin } from '../core/layout.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { Sash } from '../ui/Sash.tsx';
import { TabBar, tabDropTarget } from './TabBar.tsx';
import { TextEditor } from './TextEditor.tsx';
import {
  activeTab,
  clearRevealRequest,
  documentOf,
  editorLayout,
  type Group,
  kindOf,
  revealRequest,
  type Tab,
  titleOf,
  updateLayout,
} from './tabs.ts';

const NARROWEST_GROUP = 160;

function CustomTab(props: { tab: Tab }): JSX.Element {
  const kind = kindOf(props.tab);
  let element!: HTMLDivElement;
  documentOf(props.tab);
  return (
    <div ref={element} class="tab-content" tabIndex={-1}>
      <Show when={kind} keyed>
        {({ load }) => (
          <Loaded name={titleOf(props.tab)} load={load}>
            {(Content) => {
              createEffect(() => {
                const request = revealRequest();
                if (request?.tabId !== props.tab.id) return;
                if (request.focus && !isInPopup(document.activeElement) && !focusWithin(element)) element.focus();
                clearRevealRequest();
              });
              return <Content tab={props.tab} />;
            }}
          </Loaded>
        )}
      </Show>
    </div>
  );
}

function EditorGroup(props: { group: Group }): JSX.Element {
  const { group } = props;
  const tab = createMemo(() => activeTab(group));
  const textTab = createMemo(() => (tab()?.kind === 'file' ? tab() : undefined));
  const hasShownText = everTrue(() => textTab() !== undefined);
  const activate = (): void => updateLayout((draft) => Object.assign(draft, { activeGroupId: group.id }));
  let element!: HTMLDivElement;

  // The group holds the focus while its tab loads. Keys then miss the last place, and a move elsewhere is noticed.
  const awaitsFocus = (): boolean => revealRequest()?.focus === true && revealRequest()?.tabId === tab()?.id;
  const holdFocus = (): void => void (awaitsFocus() && !isInPopup(document.activeElement) && element.focus());
  createEffect(() => awaitsFocus() && queueMicrotask(holdFocus));
  function onFocusOut({ relatedTarget: next }: FocusEvent): void {
    if (awaitsFocus() && next instanceof Element && !element.contains(next) && !isInPopup(next)) forgoFocus();
  }

  return (
    <div
      ref={element}
      class="editor-group"
      tabIndex={-1}
      data-group={group.id}
      classList={{ active: editorLayout.activeGroupId === group.id }}
      style={{ 'flex-grow': 100 * group.share }}
      on:focus={() => focusWithin(element)}
      on:focusin={activate}
      on:focusout={onFocusOut}
      on:pointerdown={activate}
      {...tabDropTarget(group.id)}
    >
      <Show
        when={group.tabs.length > 0}
        fallback={
          <Loaded name="Welcome" load={async () => (await import('./Welcome.tsx')).Welcome}>
            {(Welcome) => <Welcome />}
          </Loaded>
        }
      >
        <TabBar group={group} />
      </Show>
      <Show when={hasShownText()}>
        <TextEditor groupId={group.id} tab={textTab()} />
      </Show>
      <Show when={!textTab() && tab()} keyed>
        {(shown) => <CustomTab tab={shown} />}
      </Show>
    </div>
  );
}

export function EditorArea(): JSX.Element {
  let element: HTMLDivElement | undefined;
  const pixelsPerShare = (): number =>
    (element?.clientWidth || window.innerWidth) / editorLayout.groups.reduce((sum, { share }) => sum + share, 0);
  const widthOf = (index: number): number => (editorLayout.groups[index]?.share ?? 0) * pixelsPerShare();

  function resize(index: number, width: number): void {
    const gain = (width - widthOf(index)) / pixelsPerShare();
    updateLayout(({ groups }) => {
      const [left, right] = groups.slice(index);
      if (!left || !right) return;
      left.share += gain;
      right.share -= gain;
    });
  }

  return (
    <div ref={element} class="editor-area">
      <For each={editorLayout.groups}>
        {(group, index) => (
          <>
            <EditorGroup group={group} />
            <Show when={index() < editorLayout.groups.length - 1}>
              <Sash
                label="Resize Editors"
                grows="right"
                size={widthOf(index())}
                min={NARROWEST_GROUP}
                max={() => widthOf(index()) + widthOf(index() + 1) - NARROWEST_GROUP}
                onResize={(width) => resize(index(), width)}
              />
            </Show>
          </>
        )}
      </For>
    </div>
  );
}
