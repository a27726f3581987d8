import { createSignal } from 'solid-js';

interface Running {
  /** Such as "Pushing". */
  title: string;
  cancel(): void;
}

/** The operations that this window has started, and that have not ended. */
export const [running, setRunning] = createSignal<Running[]>([]);
