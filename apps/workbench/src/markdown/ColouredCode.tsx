import { parseFenceInfo } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, Index, type JSX, on, onCleanup } from 'solid-js';
import { attempt } from '../core/commands.ts';
import { settings } from '../core/session.ts';
import { isDark } from '../core/theme.ts';
import { chunked, createLineSplitter, GROUP_LINES, sameItems } from './code-lines.ts';
import { colourLines, findLanguage, type Run } from './colouring.ts';
import { drawInto } from './drawing.ts';
import { type CodeNode, element, type MarkdownNode } from './nodes.ts';
import { dropLayoutIfSkipped } from './skipping.ts';

const RECOLOUR_MILLISECONDS = 120;
/** Colouring starts from the top each time. So it goes further only in a whole block, and as far as that has been seen. */
const FIRST_LINES = 200;
const MOST_LINES = 2000;
/** Beyond the first section, the browser skips the sections and chapters that are out of view. */
const SECTION_GROUPS = FIRST_LINES / GROUP_LINES;
const CHAPTER_SECTIONS = 4;

/** A line that has grown since it was coloured keeps those colours, and its new end is plain. */
function lineNode(line: string, runs: Run[] = []): MarkdownNode {
  const coloured = runs.map(({ text }) => text).join('');
  const fits = line.startsWith(coloured);
  const spans = fits ? runs.map(({ text, className }) => element('span', [text], { class: className })) : [];
  return element('span', [...spans, `${line.slice(fits ? coloured.length : 0)}\n`]);
}

const linesIn = (groups: string[][]): number => groups.reduce((sum, { length }) => sum + length, 0);

function Skippable(props: { lines: number; onView?(inView: boolean): void; children: JSX.Element }): JSX.Element {
  return (
    <span
      class="markdown-lines markdown-section"
      style={{ 'contain-intrinsic-height': `${props.lines}lh` }}
      on:contentvisibilityautostatechange={(event) => {
        if (event.target === event.currentTarget) props.onView?.(!event.skipped);
        dropLayoutIfSkipped(event);
      }}
    >
      {props.children}
    </span>
  );
}

/** A block's code in the editor's colours and font. */
export function ColouredCode(props: { block: CodeNode; growing?: boolean }): JSX.Element {
  const info = createMemo(() => props.block.info);
  const languageId = createMemo(() => findLanguage(parseFenceInfo(info()))?.id);
  const split = createLineSplitter();
  const groups = createMemo(() => split(props.block));
  const [seenTo, setSeenTo] = createSignal(FIRST_LINES);
  const wanted = createMemo(() => groups().slice(0, seenTo() / GROUP_LINES), undefined, { equals: sameItems });
  const sections = createMemo<string[][][]>((before) => chunked(groups(), SECTION_GROUPS, before), []);
  const chapters = createMemo<string[][][][]>((before) => chunked(sections(), CHAPTER_SECTIONS, before), []);
  const [colours, setColours] = createSignal<Run[][]>([]);
  let timer: number | undefined;
  let latest = 0;

  async function colour(): Promise<void> {
    timer = undefined;
    const mine = ++latest;
    const id = languageId();
    const next = id ? await colourLines(wanted().flat(), id) : [];
    if (mine === latest) setColours(next);
  }

  createEffect(
    on([wanted, languageId, isDark], () => {
      timer ??= setTimeout(() => attempt(colour), props.growing ? RECOLOUR_MILLISECONDS : 0);
    }),
  );
  onCleanup(() => clearTimeout(timer));

  function drawGroup(lines: () => string[], first: number): JSX.Element {
    const group = (<span class="markdown-lines" />) as HTMLElement;
    drawInto(group, () => {
      const runs = first < MOST_LINES ? colours() : [];
      return lines().map((line, index) => lineNode(line, runs[first + index]));
    });
    return group;
  }

  function Section(section: { groups: string[][]; first: number }): JSX.Element {
    const [inView, setInView] = createSignal(false);
    const end = section.first + FIRST_LINES;
    createEffect(() => inView() && !props.growing && end <= MOST_LINES && setSeenTo((line) => Math.max(line, end)));
    return (
      <Skippable lines={linesIn(section.groups)} onView={setInView}>
        <Index each={section.groups}>{(group, number) => drawGroup(group, section.first + number * GROUP_LINES)}</Index>
      </Skippable>
    );
  }

  return (
    <pre
      class="markdown-code"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: long lines scroll, so the keyboard has to reach the block
      tabIndex={0}
      style={{
        'tab-size': settings['editor.tabSize'],
        'font-variant-ligatures': settings['editor.fontLigatures'] ? 'normal' : 'none',
      }}
    >
      <code>
        <Index each={chapters()}>
          {(chapter, at) => (
            <Skippable lines={linesIn(chapter().flat())}>
              <Index each={chapter()}>
                {(section, number) => (
                  <Section groups={section()} first={(at * CHAPTER_SECTIONS + number) * FIRST_LINES} />
                )}
              </Index>
            </Skippable>
          )}
        </Index>
      </code>
    </pre>
  );
}
