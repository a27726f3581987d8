import { baseName, type ChangedFile, figure } from '@codalus/protocol';
import { type JSX, Show } from 'solid-js';
import { shortFolder, shortPath } from '../../core/session.ts';
import { FileIcon } from '../../ui/FileLabel.tsx';
import './file-summary.css';

export function LineCounts(props: { lines: ChangedFile['lines'] }): JSX.Element {
  return (
    <Show when={props.lines}>
      {(lines) => (
        <span class="line-counts">
          <Show when={lines().added > 0}>
            <span class="tone-success">+{figure(lines().added)}</span>
          </Show>{' '}
          <Show when={lines().removed > 0}>
            <span class="tone-danger">−{figure(lines().removed)}</span>
          </Show>
        </span>
      )}
    </Show>
  );
}

/** What happens to a file, besides its lines. */
export function remarksOn({ action, from, remark, subagents, shared }: ChangedFile): string {
  const words = { create: 'new', delete: 'deleted', edit: undefined, move: `moved from ${shortPath(from ?? '')}` };
  const makers = subagents && `by ${subagents.join(shared ? ' or ' : ' and ')}`;
  return [words[action], remark, makers, shared && 'shared'].filter(Boolean).join(', ');
}

/** A row's content: the file's name and folder, what happens to it, and how many lines that touches. */
export function FileSummary(props: { file: ChangedFile }): JSX.Element {
  return (
    <>
      <FileIcon path={props.file.path} />
      <span class="label" classList={{ 'file-gone': props.file.action === 'delete' }}>
        {baseName(props.file.path)}
      </span>{' '}
      <span class="description file-remarks">
        {[shortFolder(props.file.path), remarksOn(props.file)].filter(Boolean).join(' · ')}
      </span>{' '}
      <LineCounts lines={props.file.lines} />
    </>
  );
}
