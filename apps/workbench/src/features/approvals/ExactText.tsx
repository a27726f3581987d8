import { figure, visibleParts } from '@codalus/protocol';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { Icon } from '../../ui/Icon.tsx';
import { onResize } from '../../ui/resizing.ts';

/** Text that the user is asked to agree to: whole, in the order that it is stored, with nothing invisible. */
export function ExactText(props: { label: string; text: string }): JSX.Element {
  const [scrolls, setScrolls] = createSignal(false);
  const lines = (): number => props.text.split('\n').length;
  const measure = onResize((box) => setScrolls(box.scrollHeight > box.clientHeight));

  return (
    <>
      <section ref={measure} class="approval-text" aria-label={props.label} tabIndex={scrolls() ? 0 : undefined}>
        <For each={visibleParts(props.text)}>
          {({ text, mark }) => (mark ? <span class="approval-mark">{text}</span> : text)}
        </For>
      </section>
      <Show when={scrolls()}>
        <Fact icon="warning" warning>
          There is more than fits: {figure(props.text.length)} characters
          {lines() > 1 ? ` in ${figure(lines())} lines` : ''}. Scroll to its end before you allow it.
        </Fact>
      </Show>
    </>
  );
}

/** One thing to know before answering. */
export function Fact(props: { icon: string; warning?: boolean; children: JSX.Element }): JSX.Element {
  return (
    <p class="approval-fact" classList={{ warning: props.warning }}>
      <Icon name={props.icon} />
      <span>{props.children}</span>
    </p>
  );
}
