import type { ContextRequest, Detail } from '@codalus/protocol';
import { createStore } from 'solid-js/store';
import { activeEditor, activeReplica, activeSelection } from '../../editors/active.ts';
import { documentPaths } from '../../editors/tabs.ts';

/** One chip above the question box. */
export interface ContextSource {
  id: string;
  label: string;
  icon: string;
  description: string;
  onByDefault: boolean;
  /** Its files can go as outlines. */
  hasDetail?: boolean;
  /** Reactive: what it would attach now, which may be nothing. */
  collect(): ContextRequest[];
}

/** By a source's id. Without one, its files go in full. */
export const [sourceDetails, setSourceDetails] = createStore<Record<string, Detail>>({});

export const selectionSource: ContextSource = {
  id: 'selection',
  label: 'Selection',
  icon: 'selection',
  description: 'The text selected in the editor',
  onByDefault: true,
  collect() {
    const [selection, replica] = [activeSelection(), activeReplica()];
    if (!selection || selection.isEmpty() || !replica || activeEditor()?.getModel() !== replica.model) return [];
    const from = replica.model.getOffsetAt(selection.getStartPosition());
    return [{ kind: 'selection', path: replica.path, from, to: replica.model.getOffsetAt(selection.getEndPosition()) }];
  },
};

export const contextSources: ContextSource[] = [
  selectionSource,
  {
    id: 'file',
    label: 'Current file',
    icon: 'file',
    description: "The active editor's whole file",
    onByDefault: true,
    hasDetail: true,
    collect() {
      const replica = activeReplica();
      return replica ? [{ kind: 'file', path: replica.path, detail: sourceDetails.file }] : [];
    },
  },
  {
    id: 'open-files',
    label: 'Open files',
    icon: 'files',
    description: 'The other open editors',
    onByDefault: false,
    hasDetail: true,
    collect() {
      return documentPaths()
        .filter((path) => path !== activeReplica()?.path)
        .map((path) => ({ kind: 'file', path, detail: sourceDetails['open-files'] }));
    },
  },
  {
    id: 'errors',
    label: 'Errors',
    icon: 'error',
    description: "The Error List's errors and warnings in the open files (up to 50)",
    onByDefault: false,
    collect: () => [{ kind: 'errors', paths: documentPaths() }],
  },
  {
    id: 'build-output',
    label: 'Build output',
    icon: 'output',
    description: "The end of the last build's output",
    onByDefault: false,
    collect: () => [{ kind: 'build-output' }],
  },
  {
    id: 'solution',
    label: 'Solution',
    icon: 'project',
    description: "The folder's projects, their target frameworks and output types",
    onByDefault: false,
    collect: () => [{ kind: 'solution' }],
  },
];

const [chosen, setChosen] = createStore<Record<string, boolean>>({});

export const chosenSources: Readonly<Record<string, boolean>> = chosen;
export const chooseSources = (choices: Record<string, boolean>): void => setChosen(choices);

export function isAttached(source: ContextSource): boolean {
  return chosen[source.id] ?? source.onByDefault;
}

/** Reactive: what the chips attach now, and `also` whether or not its chip is on. */
export function attachedContext(also?: ContextSource): ContextRequest[] {
  return contextSources.filter((source) => source === also || isAttached(source)).flatMap((source) => source.collect());
}
