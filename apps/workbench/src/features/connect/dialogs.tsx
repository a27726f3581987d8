import type { Connected, ConnectedAgent } from '@codalus/protocol';
import type { JSX } from 'solid-js';
import { onCleanup } from 'solid-js';
import { showDialog } from '../../ui/show-dialog.tsx';
import { ConnectDialog } from './ConnectDialog.tsx';
import { DisconnectDialog } from './DisconnectDialog.tsx';
import type { ConnectRequest } from './flow.ts';

let closeShown: (() => void) | undefined;

/** Draws one dialog, in place of any that is waiting for the Terminal, and resolves when it closes. */
function show(draw: (close: () => void) => JSX.Element): Promise<void> {
  closeShown?.();
  return showDialog((close) => {
    closeShown = close;
    onCleanup(() => {
      closeShown = undefined;
    });
    return draw(() => close());
  });
}

interface ConnectOptions {
  /** Closes it as soon as the test passes. */
  closesItself?: boolean;
  /** Offers Start a Chat. */
  onChat?(): unknown;
}

/** Gives the test's outcome, if it passed. */
export async function showConnect(
  request: ConnectRequest,
  options: ConnectOptions = {},
): Promise<Connected | undefined> {
  let passed: Connected | undefined;
  let wantsChat = false;
  await show((close) => {
    function onPassed(outcome: Connected): void {
      passed = outcome;
      if (options.closesItself) queueMicrotask(close);
    }
    function onChat(): void {
      wantsChat = true;
      close();
    }
    return <ConnectDialog request={request} onPassed={onPassed} onChat={options.onChat && onChat} onClose={close} />;
  });
  if (wantsChat) await options.onChat?.();
  return passed;
}

export function showDisconnect(agent: ConnectedAgent, chatting: boolean): Promise<void> {
  return show((close) => <DisconnectDialog agent={agent} chatting={chatting} onClose={close} />);
}
