import { randomUUID } from 'node:crypto';
import type { EditorReport } from '@codalus/protocol';
import type { HostContext } from '../context.ts';
import { launchPart } from './launch.ts';

interface Editors {
  /** What the window that last had the focus has open. Nothing when no window answers. */
  ask(): Promise<EditorReport | undefined>;
  hear(id: string, report: EditorReport): void;
}

const FIRST_ANSWER_MILLISECONDS = 15_000;
/** A browser freezes a tab that has long been out of sight. */
const NEXT_ANSWER_MILLISECONDS = 1500;

export function editorsPart(context: HostContext): Editors {
  const waiting = new Map<string, (report: EditorReport) => void>();
  return {
    ask: () =>
      new Promise((resolve) => {
        const [id, windows] = [randomUUID(), context.use(launchPart).windowCount()];
        if (windows === 0) return resolve(undefined);
        const reports: EditorReport[] = [];
        let timer = setTimeout(finish, FIRST_ANSWER_MILLISECONDS);
        function finish(): void {
          clearTimeout(timer);
          waiting.delete(id);
          resolve(reports.sort((one, other) => other.focusedAt - one.focusedAt)[0]);
        }
        waiting.set(id, (report) => {
          if (reports.push(report) === windows) return finish();
          clearTimeout(timer);
          timer = setTimeout(finish, NEXT_ANSWER_MILLISECONDS);
        });
        context.emit('editors', 'wanted', { id });
      }),
    hear: (id, report) => waiting.get(id)?.(report),
  };
}
