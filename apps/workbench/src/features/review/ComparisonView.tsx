import type { ChangedFile, Comparison } from '@codalus/protocol';
import { createEffect, createSignal, type JSX, Show } from 'solid-js';
import { shortPath } from '../../core/session.ts';
import { DiffView } from '../../editors/DiffView.tsx';
import type { monaco } from '../../editors/monaco.ts';
import { remarksOn } from './FileSummary.tsx';

interface ComparisonViewProps {
  file: ChangedFile;
  /** Undefined while it loads, and null where there is no text. */
  comparison: Comparison | null | undefined;
  /** A line of the text before, to scroll to. */
  reveal?: { line: number };
}

export function ComparisonView(props: ComparisonViewProps): JSX.Element {
  const [editor, setEditor] = createSignal<monaco.editor.IStandaloneDiffEditor>();
  const isTwoSided = (): boolean => props.file.action === 'edit' || props.file.action === 'move';
  // Monaco starts in its narrow layout, and doesn't wrap the left side again on leaving it.
  createEffect(() => isTwoSided() && editor()?.getOriginalEditor().updateOptions({ wordWrapOverride2: 'inherit' }));
  createEffect(() => props.reveal && editor()?.getOriginalEditor().revealLineInCenter(props.reveal.line));
  return (
    <div class="review-comparison" data-action={props.file.action}>
      <Show
        when={props.comparison}
        fallback={
          <Show when={props.comparison === null}>
            <div class="empty-state">
              <p>
                {shortPath(props.file.path)}: {remarksOn(props.file) || 'changed'}.
              </p>
              <p>There is no text to compare.</p>
            </div>
          </Show>
        }
      >
        {(comparison) => (
          <DiffView
            path={props.file.path}
            original={comparison().before}
            modified={comparison().after}
            onReady={setEditor}
            options={{
              renderSideBySide: isTwoSided(),
              useInlineViewWhenSpaceIsLimited: false,
              hideUnchangedRegions: { enabled: true, minimumLineCount: 12, contextLineCount: 5 },
              renderMarginRevertIcon: false,
              renderOverviewRuler: false,
              scrollBeyondLastLine: false,
              diffWordWrap: 'on',
              contextmenu: false,
              // Otherwise Tab could never leave the comparison for the buttons.
              tabFocusMode: true,
            }}
          />
        )}
      </Show>
    </div>
  );
}
