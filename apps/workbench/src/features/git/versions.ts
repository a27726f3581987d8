import { codeOf, type GitVersion, messageOf } from '@codalus/protocol';
import { type Accessor, createEffect, createMemo, createSignal, on, onCleanup } from 'solid-js';
import { host } from '../../core/host.ts';
import { replicaAt } from '../../editors/documents.ts';
import { gitState, status } from './state.ts';

export type Version = GitVersion | { kind: 'failed'; message: string };

interface VersionName {
  path: string;
  /** `index`, `HEAD` or a commit's hash. */
  revision: string;
}

/**
 * Follows a version of a file through changes to the index and HEAD. While it is read again the old one stays, so
 * that nothing flickers; it is undefined only until a newly named version has come.
 */
export function createVersion(name: Accessor<VersionName | false | undefined>): Accessor<Version | undefined> {
  const key = createMemo(() => JSON.stringify(name() || undefined));
  const stamp = createMemo(() => {
    const { path = '', revision = '' } = name() || {};
    const moving = { index: status()?.indexStamp, HEAD: status()?.head }[revision];
    return gitState() && `${gitState()?.kind} ${moving} ${replicaAt(path)?.state.encoding}`;
  });
  const [loaded, setLoaded] = createSignal<{ key: string; version: Version }>();
  createEffect(
    on([key, stamp], ([asked, known]) => {
      if (!asked || !known) return;
      const controller = new AbortController();
      onCleanup(() => controller.abort());
      host.git.read(JSON.parse(asked), { signal: controller.signal }).then(
        (version) => setLoaded({ key: asked, version }),
        (error: unknown) => {
          if (codeOf(error) !== 'cancelled')
            setLoaded({ key: asked, version: { kind: 'failed', message: messageOf(error) } });
        },
      );
    }),
  );
  const isSameText = (a?: Version, b?: Version): boolean =>
    a === b || (a?.kind === 'text' && b?.kind === 'text' && a.id === b.id && a.text === b.text);
  return createMemo(() => (loaded()?.key === key() ? loaded()?.version : undefined), undefined, { equals: isSameText });
}
