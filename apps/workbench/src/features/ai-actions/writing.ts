import { createSignal } from 'solid-js';
import { showModelError } from './errors.ts';

interface Writing {
  isWriting(): boolean;
  /** Starts, or stops what is being written. */
  toggle(): Promise<void>;
  /** The user has typed in the field, so it is theirs again as it stands. */
  giveWay(): void;
  /** Reactive: the user's own text that the model's has replaced. */
  replaced(): string;
  undo(): void;
}

type Request = (options: { signal: AbortSignal; onProgress(text: string): void }) => Promise<string>;

/** Streams a model's text into a field. What was there comes back if that fails or is stopped, or on `undo`. */
export function createWriting(read: () => string, show: (text: string) => void, request: Request): Writing {
  const [running, setRunning] = createSignal<AbortController>();
  const [before, setBefore] = createSignal<{ own: string; written: string }>();
  const replaced = (): string => (before()?.written === read() ? (before()?.own ?? '') : '');

  async function write(): Promise<void> {
    const [stopping, shown, own] = [new AbortController(), read(), before()?.written === read() ? replaced() : read()];
    const isMine = (): boolean => running() === stopping;
    setRunning(stopping);
    try {
      const written = await request({ signal: stopping.signal, onProgress: (text) => isMine() && show(text) });
      if (isMine()) show(written);
      setBefore({ own, written: read() });
    } catch (error) {
      if (isMine()) show(shown);
      showModelError(error, write);
    } finally {
      if (isMine()) setRunning(undefined);
    }
  }

  return {
    isWriting: () => running() !== undefined,
    toggle: async () => (running() ? running()?.abort() : write()),
    giveWay() {
      const stopping = running();
      setRunning(undefined);
      stopping?.abort();
    },
    replaced: () => replaced().trim() && replaced(),
    undo: () => show(replaced()),
  };
}
