import {
  formatSize,
  joinPath,
  MEDIA_TYPES,
  type MediaFile,
  type MediaPlace,
  messageOf,
  type Turn,
} from '@codalus/protocol';
import { createResource, createSignal, Index, type JSX, Match, onCleanup, Show, Switch } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { pickPath } from '../../core/path-picker.ts';
import { session, settings, shortPath } from '../../core/session.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { enlargePicture } from '../chat/answers/Lightbox.tsx';
import { attachFiles } from '../chat/box/attaching.ts';
import { conversationId } from '../chat/conversation.ts';
import './media.css';

/** Says whether it was saved. The picker asks before it gives the name of a file that is there. */
async function saveToProject(place: MediaPlace, name: string): Promise<boolean> {
  const to = await pickPath('save', joinPath(session.folder ?? session.home, name));
  if (to === undefined) return false;
  await host.media.save({ ...place, to, replace: (await host.files.kindOf({ path: to })) !== null });
  notify({ severity: 'info', message: `Saved as ${shortPath(to)}.` });
  return true;
}

function Figure(props: { file: MediaFile; question: string; turn: number; index: number }): JSX.Element {
  const { question, turn, index } = props;
  const { mediaType, size } = props.file;
  const isVideo = mediaType.startsWith('video/');
  const words = question.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['untitled'];
  const name = `${[...words.join('-')].slice(0, 40).join('')}${index > 0 ? `-${index + 1}` : ''}.${MEDIA_TYPES[mediaType]}`;
  const [problem, setProblem] = createSignal<string>();
  const [saved, setSaved] = createSignal(false);

  async function load(): Promise<{ place: MediaPlace; file: File; address: string }> {
    const place = { conversation: await conversationId(), turn, index };
    const bytes = Uint8Array.fromBase64((await host.media.read(place)).text);
    const file = new File([bytes], name, { type: mediaType });
    return { place, file, address: URL.createObjectURL(file) };
  }
  const loading = load().catch((error) => void setProblem(messageOf(error)));
  const [loaded] = createResource(() => loading);
  onCleanup(() => loading.then((done) => done && URL.revokeObjectURL(done.address)));
  const cannotShow = (): unknown => setProblem(`This window can't show it. Save it, and open it with another program.`);

  return (
    <figure class="media-figure">
      <div class="media-stage">
        <Switch fallback={<Icon name="loading" label="Loading" />}>
          <Match when={problem()}>
            <p>{problem()}</p>
          </Match>
          <Match when={isVideo && loaded()}>
            {/* biome-ignore lint/a11y/useMediaCaption: a model makes none */}
            <video src={loaded()?.address} aria-label={question} controls onError={cannotShow} />
          </Match>
          <Match when={loaded()}>
            {(shown) => (
              <button type="button" title="Enlarge" onClick={() => enlargePicture(name, shown().address)}>
                <img src={shown().address} alt={question} onError={cannotShow} />
              </button>
            )}
          </Match>
        </Switch>
      </div>
      <figcaption>
        <span class="description">
          {MEDIA_TYPES[mediaType].toUpperCase()}, {formatSize(size)}
          {!saved() && !settings['ai.chat.saveConversations'] && ' · not kept after closing'}
        </span>
        <Show when={loaded()}>
          {(shown) => (
            <>
              <Show when={!isVideo}>
                <IconButton
                  icon="attach"
                  label="Attach to the Next Question"
                  onClick={() => attachFiles([shown().file])}
                />
              </Show>
              <button
                type="button"
                class="button small"
                onClick={() => attempt(async () => (await saveToProject(shown().place, name)) && setSaved(true))}
              >
                Save to Project…
              </button>
            </>
          )}
        </Show>
      </figcaption>
    </figure>
  );
}

/** What an image or video model made. Its bytes come from the host, so the page fetches nothing. */
export default function AnswerMedia(props: { turn: Turn; index: number }): JSX.Element {
  return (
    <Index each={props.turn.media}>
      {(file, index) => <Figure file={file()} question={props.turn.question} turn={props.index} index={index} />}
    </Index>
  );
}
