import type { HostPool } from '@codalus/host';
import { createEmitter, framesOf, type HostChannel } from '@codalus/protocol';
import { type IpcMainEvent, ipcMain, MessageChannelMain, type MessagePortMain, type WebFrameMain } from 'electron';
import { CONNECT, PORT } from './channels.ts';
import { folderOf, isPage } from './session.ts';

/** The frame that sent a message, provided that it is a window's top frame and shows the workbench. */
export function workbenchFrame({ sender, senderFrame }: IpcMainEvent): WebFrameMain | undefined {
  return senderFrame && senderFrame === sender.mainFrame && isPage(senderFrame.url) ? senderFrame : undefined;
}

/** It carries the same frames as a WebSocket. Cloning would refuse or change values that JSON takes. */
function channelOf(port: MessagePortMain): HostChannel {
  const messages = createEmitter<unknown>();
  const closed = createEmitter();
  port.on('message', ({ data }) => messages.emit(JSON.parse(data)));
  port.on('close', () => closed.emit());
  return {
    send(message) {
      // No second argument: even an undefined one throws.
      for (const frame of framesOf(message)) port.postMessage(frame);
    },
    onMessage: messages.on,
    onClose: closed.on,
  };
}

/** Gives each page that asks a new port to the host for its folder. */
export function servePorts(pool: HostPool): void {
  ipcMain.on(CONNECT, (event) => {
    const frame = workbenchFrame(event);
    if (!frame) return;
    const { port1, port2 } = new MessageChannelMain();
    pool.connect(folderOf(frame.url), channelOf(port1));
    port1.start();
    frame.postMessage(PORT, null, [port2]);
  });
}
