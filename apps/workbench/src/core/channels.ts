import { type ClientChannel, createEmitter, type HostMessage, readFrames } from '@codalus/protocol';

export function openSocket(): Promise<ClientChannel> {
  const socket = new WebSocket(`ws://${location.host}/rpc${location.search}`);
  const messages = createEmitter<HostMessage>();
  const closed = createEmitter();
  const read = readFrames(messages.emit);
  socket.onmessage = (event) => read(event.data);
  return new Promise((resolve, reject) => {
    socket.onopen = () =>
      resolve({ send: (message) => socket.send(JSON.stringify(message)), onMessage: messages.on, onClose: closed.on });
    socket.onclose = () => {
      reject(new Error('Its server does not answer. Open the address that "codalus serve" printed.'));
      closed.emit();
    };
  });
}

/** Asks the desktop app's preload script for a port to the host. */
export function openPort(): Promise<ClientChannel> {
  return new Promise((resolve) => {
    const receive = (event: MessageEvent): void => {
      const [port] = event.ports;
      if (event.source !== window || event.data?.type !== 'codalus:port' || !port) return;
      window.removeEventListener('message', receive);
      const messages = createEmitter<HostMessage>();
      const closed = createEmitter();
      const read = readFrames(messages.emit);
      port.onmessage = ({ data }) => read(data);
      port.addEventListener('close', () => closed.emit());
      resolve({
        send: (message) => port.postMessage(JSON.stringify(message)),
        onMessage: messages.on,
        onClose: closed.on,
      });
    };
    window.addEventListener('message', receive);
    window.postMessage({ type: 'codalus:connect' }, '*');
  });
}
