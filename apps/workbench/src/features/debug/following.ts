import { commandAction } from '../../core/commands.ts';
import './debug.css';
import { createEffect, createMemo, mapArray, on } from 'solid-js';
import { showView, viewHasFocus } from '../../core/layout.ts';
import { notify, showUnlessDisconnected } from '../../core/notifications.ts';
import { openReplicas } from '../../editors/documents.ts';
import { sendBreakpoints, setEditedFiles } from './breakpoints.ts';
import { markBreakpoints } from './editor/breakpoint-marks.ts';
import { offerHoverValues } from './editor/hover.ts';
import { mainFrameOf, setFocus, showFrame } from './focus.ts';
import { debugState, isDebugging } from './state.ts';

const RUN_TO_CURSOR = 'run-to-cursor';
export const cursorBreakpointAt = (path: string, line: number): Parameters<typeof sendBreakpoints>[0] => ({
  id: RUN_TO_CURSOR,
  path,
  line,
});

function followStops(): void {
  const stopId = createMemo(() => debugState()?.stop?.id);
  let hasStopped = false;
  createEffect(
    on(stopId, () => {
      const { stop, breakpoints = {} } = debugState() ?? {};
      if (!stop) return setFocus(undefined);
      showFrame({ threadId: stop.threadId, frames: stop.frames, frame: mainFrameOf(stop) });
      if (!hasStopped) showView('debug', { focus: viewHasFocus('debug') });
      hasStopped = true;
      if (RUN_TO_CURSOR in breakpoints) sendBreakpoints().catch(showUnlessDisconnected);
    }),
  );
  createEffect(
    on(createMemo(isDebugging), (active, wasActive) => {
      setEditedFiles([]);
      hasStopped &&= active;
      const message = debugState()?.problem;
      const actions = [commandAction('Show Debug Console', 'debug.toggleConsole')];
      if (wasActive && message) notify({ severity: 'error', message, actions });
    }),
  );
}

/** Keeps the editors and the views in step with the breakpoints and the session. */
export function follow(): void {
  createEffect(mapArray(openReplicas, markBreakpoints));
  followStops();
  offerHoverValues();
  const terminal = createMemo(() => debugState()?.terminal);
  createEffect(
    on(terminal, async (id) => {
      if (id && isDebugging()) (await import('../terminal/terminals.ts')).selectTerminal(id);
    }),
  );
}
