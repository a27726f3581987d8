import { createEffect, createMemo, createSignal, type JSX, on, onCleanup } from 'solid-js';
import { createGroups, Groups } from './Groups.tsx';
import { Nodes, type Renderers } from './Markdown.tsx';
import type { MarkdownNode } from './nodes.ts';
import { createGrowingParser, definesLinks, parseMarkdown } from './parser.ts';
import { type GrowingText, textFrom } from './tails.ts';

/** Blocks are laid out in groups of groups of groups, so a frame costs the last few and not the whole of a long text. */
const GROUP_ROWS = 16;
const GROUPS_IN_A_GROUP = 6;
/** What piles up during a stall is spread over frames: this much in each, or that share of it. */
const STEP = { characters: 1500, share: 1 / 8 };

const rowsIn = (node: MarkdownNode): number =>
  typeof node === 'object' && node.kind === 'element' && /^[ou]l$/.test(node.tag) ? node.children.length : 1;

/** Like `Markdown`, for a text that is only appended to until `complete`. It draws at most once a frame. */
export function GrowingMarkdown(props: Renderers & GrowingText & { complete: boolean }): JSX.Element {
  const parseMore = createGrowingParser();
  let taken = 0;
  let frame: number | undefined;

  function parse(most = Number.POSITIVE_INFINITY): MarkdownNode[] {
    const more = textFrom(props, taken).slice(0, most);
    taken += more.length;
    return parseMore(more);
  }

  function parseAll(): MarkdownNode[] {
    if (!props.complete || !definesLinks(props.text)) return parse();
    return parseMarkdown(props.text);
  }

  const [nodes, setNodes] = createSignal(parseAll());
  const groups = createGroups(nodes, GROUP_ROWS, rowsIn);
  const chapters = createGroups(createGroups(groups, GROUPS_IN_A_GROUP), GROUPS_IN_A_GROUP);

  function drawSoon(): void {
    frame ??= requestAnimationFrame(() => {
      frame = undefined;
      const step = Math.max(STEP.characters, Math.ceil((props.text.length - taken) * STEP.share));
      setNodes(props.complete ? parseAll() : parse(step));
      if (!props.complete && taken < props.text.length) drawSoon();
    });
  }

  const length = createMemo(() => props.text.length);
  const complete = createMemo(() => props.complete);
  createEffect(on(length, drawSoon, { defer: true }));
  // At once, so that a block's buttons never act on text that is a frame old.
  createEffect(on(complete, () => setNodes(parseAll()), { defer: true }));
  onCleanup(() => frame !== undefined && cancelAnimationFrame(frame));

  return (
    <div class="markdown">
      <Groups of={chapters()} finished={false}>
        {(chapter, isChapterFinished) => (
          <Groups of={chapter()} finished={isChapterFinished()}>
            {(section, finished) => (
              <Groups of={section()} finished={finished()}>
                {(group) => <Nodes class="markdown-blocks" nodes={group()} renderers={props} />}
              </Groups>
            )}
          </Groups>
        )}
      </Groups>
    </div>
  );
}
