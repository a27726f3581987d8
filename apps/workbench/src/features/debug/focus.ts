import type { DebugFrame, DebugStop } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { host } from '../../core/host.ts';
import { openFile } from '../../editors/tabs.ts';

/** The paused thread and the frame that the views show. */
interface Focus {
  threadId: number;
  frames: DebugFrame[];
  frame?: DebugFrame;
}

export const [focus, setFocus] = createSignal<Focus>();
const [changeCount, setChangeCount] = createSignal(0);

/** Reactive: rises when the user may have changed a value in the paused program. */
export const valueChanges = changeCount;
export const noteValueChange = (): void => void setChangeCount((count) => count + 1);

/** An exception or a pause is shown in the user's own code, even when it happened further in. */
export function mainFrameOf({ frames, reason }: Pick<DebugStop, 'frames' | 'reason'>): DebugFrame | undefined {
  const own = reason === 'exception' || reason === 'pause' ? frames.find(({ library }) => !library) : undefined;
  return own ?? frames.find(({ path }) => path) ?? frames[0];
}

export function showFrame(next: Focus, { takeFocus = false } = {}): void {
  setFocus(next);
  const { path, line, column } = next.frame ?? {};
  if (path) openFile(path, { line, column, preview: true, focus: takeFocus });
}

export async function showThread(threadId: number): Promise<void> {
  const frames = await host.debug.stack({ threadId });
  showFrame({ threadId, frames, frame: mainFrameOf({ frames, reason: 'pause' }) });
}
