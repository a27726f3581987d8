import { createResource, createSignal, For, type JSX } from 'solid-js';
import { ActionButtons } from '../../../ui/Banner.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Icon } from '../../../ui/Icon.tsx';
import { type Finding, setDoctorShown, startChecks } from './doctor.ts';

const LOOKS = {
  good: { name: 'pass', label: 'Fine', class: 'tone-success' },
  note: { name: 'info', label: 'Note', class: 'tone-muted' },
  bad: { name: 'error', label: 'Problem', class: 'tone-danger' },
  waiting: { name: 'loading', label: 'Checking' },
};

const close = (): void => void setDoctorShown(false);

function Check(props: { name: string; finding: Promise<Finding> }): JSX.Element {
  const [finding] = createResource(() => props.finding);

  return (
    <li>
      <Icon {...LOOKS[finding()?.state ?? 'waiting']} />
      <strong>{props.name}</strong>
      <div>
        <p>{finding()?.text}</p>
        <div class="chat-fixes" hidden={!finding()?.fixes?.length}>
          <ActionButtons actions={finding()?.fixes} onChosen={close} />
        </div>
      </div>
    </li>
  );
}

export function DoctorDialog(): JSX.Element {
  const [checks, setChecks] = createSignal(startChecks());
  return (
    <Dialog label="AI Set-Up" class="chat-doctor" onCancel={close}>
      <h2>AI Set-Up</h2>
      <ul>
        <For each={checks()}>{(check) => <Check {...check} />}</For>
      </ul>
      <div class="dialog-buttons">
        <button type="button" class="button" onClick={() => setChecks(startChecks())}>
          Check Again
        </button>
        <button type="button" class="button" autofocus onClick={close}>
          Close
        </button>
      </div>
    </Dialog>
  );
}
