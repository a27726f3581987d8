import { parseFenceInfo } from '@codalus/protocol';
import { createMemo, type JSX, Show } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { type CodeNode, ColouredCode, findLanguage } from '../../markdown/index.ts';
import { IconButton } from '../../ui/Icon.tsx';
import { enlarge } from './answers/Lightbox.tsx';
import { Prose } from './answers/PathLinks.tsx';
import { CopyButton } from './CopyButton.tsx';
import { insertAtCursor, proposeCode } from './code-actions.ts';

interface CodeBlockProps {
  block: CodeNode;
  turn: number;
  /** The answer has ended, perhaps early. */
  ended: boolean;
  complete: boolean;
}

export function CodeBlock(props: CodeBlockProps): JSX.Element {
  const info = createMemo(() => props.block.info);
  const fence = createMemo(() => parseFenceInfo(info()));
  const language = createMemo(() => findLanguage(fence()));
  const tooltip = (ready: string): string => {
    if (props.complete) return ready;
    return props.ended ? 'Not for an incomplete answer' : 'Ready once the answer is complete';
  };

  const name = (): string => language()?.aliases?.[0] ?? fence().language ?? 'Text';

  function expand(): void {
    const { block } = props;
    enlarge({ title: fence().path ?? name(), kind: 'text', content: () => <ColouredCode block={block} /> });
  }

  return (
    <div class="chat-code">
      <div class="chat-code-header" data-not-text>
        <span class="chat-code-language">{name()}</span>
        <Show when={fence().path}>
          {/* Right to left, so that a long path loses its start and keeps the file's name. */}
          <span class="label" dir="rtl" title={fence().path}>
            <bdi dir="ltr">
              <Prose text={fence().path ?? ''} />
            </bdi>
          </span>
        </Show>
        <Show when={(props.block.tail ?? props.block.text).trim() !== ''}>
          <div class="chat-code-actions">
            <IconButton icon="screen-full" label="Expand" onClick={expand} />
            <CopyButton label="Copy" text={() => props.block.text} disabled={!props.ended} />
            <IconButton
              icon="insert"
              label="Insert at Cursor"
              title={tooltip('Insert at Cursor')}
              disabled={!props.complete}
              onClick={() => attempt(() => insertAtCursor(props.block.text))}
            />
            <button
              type="button"
              class="chat-apply"
              title={tooltip('Review this as a change, then apply it')}
              disabled={!props.complete}
              onClick={() => proposeCode(props.turn, props.block)}
            >
              Apply…
            </button>
          </div>
        </Show>
      </div>
      <ColouredCode block={props.block} growing={!props.ended && !props.block.closed} />
    </div>
  );
}
