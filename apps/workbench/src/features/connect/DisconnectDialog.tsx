import { Problem } from '../../ui/Form.tsx';
import './connect.css';
import { type ConnectedAgent, messageOf } from '@codalus/protocol';
import { createSignal, type JSX, onCleanup, Show } from 'solid-js';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Note } from './Sections.tsx';

const inWords = (items: (string | false)[]): string =>
  new Intl.ListFormat('en').format(items.filter((item) => item !== false));

export function DisconnectDialog(props: { agent: ConnectedAgent; chatting: boolean; onClose(): void }): JSX.Element {
  const { name, title, keys, command, signsOut } = props.agent;
  const [signOut, setSignOut] = createSignal(false);
  const [working, setWorking] = createSignal(false);
  const [problem, setProblem] = createSignal('');
  const cancelling = new AbortController();
  onCleanup(() => cancelling.abort());

  const hasKey = keys.some(({ kept }) => kept === 'store' || kept === 'memory');
  const removed = inWords([
    'its entry in your settings',
    hasKey && 'its stored key',
    'its permissions',
    props.chatting && 'the running chat',
  ]);
  const kept = (): string =>
    inWords([
      'AI assistance as it is',
      command.startsWith('npx ') ? "its download in npm's cache" : 'its program',
      !signOut() && 'its own sign-in',
    ]);

  async function disconnect(): Promise<void> {
    setWorking(true);
    setProblem('');
    try {
      const { warning } = await host.connect.disconnect({ name, signOut: signOut() }, { signal: cancelling.signal });
      notify({ severity: warning ? 'warning' : 'info', message: `${title} is disconnected. ${warning ?? ''}`.trim() });
      props.onClose();
    } catch (error) {
      setProblem(messageOf(error));
      setWorking(false);
    }
  }

  return (
    <Dialog label={`Disconnect ${title}?`} role="alertdialog" onCancel={props.onClose}>
      <h2>Disconnect {title}?</h2>
      <div class="connect-body">
        <p class="dialog-detail">{`This removes ${removed}.\nIt leaves ${kept()}.`}</p>
        <Show when={signsOut}>
          <div class="connect-way">
            <label>
              <input type="checkbox" disabled={working()} onChange={(event) => setSignOut(event.target.checked)} />
              Also sign out of {title} on this computer
            </label>
            <small>That signs it out in your terminal and other editors too.</small>
          </div>
        </Show>
        <Show when={working() && signOut()}>
          <Note icon="loading">Signing out…</Note>
        </Show>
        <Problem text={problem()} />
        <div class="dialog-buttons">
          <button type="button" class="button" autofocus onClick={() => props.onClose()}>
            Cancel
          </button>
          <button type="button" class="button danger" disabled={working()} onClick={disconnect}>
            Disconnect
          </button>
        </div>
      </div>
    </Dialog>
  );
}
