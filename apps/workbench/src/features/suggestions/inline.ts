import { modelIn, replicaWith } from '../../editors/shown.ts';
import './suggestions.css';
import { createEffect, on, onCleanup } from 'solid-js';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { settings } from '../../core/session.ts';
import type { CodeEditor } from '../../editors/active.ts';
import { monaco } from '../../editors/monaco.ts';
import type { Replica } from '../../editors/replica.ts';
import { allTabs } from '../../editors/tabs.ts';
import { own } from '../../editors/widgets.ts';
import { type Answer, agrees, answerFor, nextWordOf, type Rest, restOf, type Spot, typedSince } from './answers.ts';
import { createFailures, type Failures } from './failures.ts';
import { createGhostText } from './ghost-text.ts';
import { type Offer, offersIn } from './offers.ts';
import { closeList, isPlainCaret, markEditor, noteGhostText, onEdit, onTurnAway, replaceRange } from './typing.ts';

/** The host prepares a request during this last part of the pause, and sends it as the pause ends. */
const PREPARING_MILLISECONDS = 100;
const MOST_ANSWERS = 30;
const MOST_OPEN_FILES = 20;
const AT_LINE_END = /^[\s)\]}>"'`;,]*([:{]\s*)?$/;

interface Running {
  answer: Answer;
  controller: AbortController;
  /** When the pause ends and the request leaves. */
  due: number;
}

function openPaths(): string[] {
  const tabs = settings['ai.completions.openFiles'] ? allTabs().filter(({ kind }) => kind === 'file') : [];
  return [...new Set(tabs.flatMap(({ path }) => path ?? []))].slice(-MOST_OPEN_FILES);
}

function suggestIn(editor: CodeEditor, replica: Replica, failures: Failures): void {
  const { model } = replica;
  /** Newest first. */
  let answers: Answer[] = [];
  let running: Running | undefined;
  let timer: number | undefined;
  /** From typing until the caret moves or the user turns away. */
  let wanted = false;
  /** The pause has passed without a request, because the running one may still cover what was typed. */
  let deferred = false;
  let drawn = false;
  let keyAt = 0;
  const ghostText = createGhostText(editor, rest);

  function spot(): Spot {
    return {
      caret: model.getOffsetAt(editor.getPosition() ?? { lineNumber: 1, column: 1 }),
      length: model.getValueLength(),
      read: (from, to) =>
        model.getValueInRange(monaco.Range.fromPositions(model.getPositionAt(from), model.getPositionAt(to))),
    };
  }

  function rest(): Rest | undefined {
    if (!wanted || !isPlainCaret(editor)) return undefined;
    const here = spot();
    for (const answer of answers) {
      const found = restOf(answer, here);
      if (found) return found;
    }
    return undefined;
  }

  function draw(): void {
    const shown = rest() !== undefined;
    if (shown || drawn) ghostText.draw();
    drawn = shown;
    noteGhostText(editor, shown);
  }

  function stopRequest(): void {
    running?.controller.abort();
    running = undefined;
  }

  function dismiss(): void {
    clearTimeout(timer);
    stopRequest();
    wanted = false;
    deferred = false;
    draw();
  }

  async function ask(due: number): Promise<void> {
    stopRequest();
    deferred = false;
    const answer = answerFor(spot());
    const request = { answer, controller: new AbortController(), due };
    const textVersion = model.getVersionId();
    running = request;
    answers = [answer, ...answers.filter(({ text, done }) => text !== '' || done)].slice(0, MOST_ANSWERS);
    try {
      await replica.flush();
      if (model.getVersionId() !== textVersion) return;
      const wait = Math.max(0, due - performance.now());
      const text = await host.suggestions.complete(
        { path: replica.path, version: replica.version, offset: answer.caret, wait, openPaths: openPaths() },
        {
          signal: request.controller.signal,
          onProgress(progress) {
            const grew = progress.text !== answer.text;
            Object.assign(answer, progress);
            if (grew) draw();
            reconsider();
          },
        },
      );
      if (text === null) return;
      Object.assign(answer, { text, draft: text, done: true });
      failures.clear();
    } catch (error) {
      failures.report(error);
    } finally {
      if (running === request) {
        running = undefined;
        draw();
        reconsider();
      }
    }
  }

  function reconsider(): void {
    if (running && !agrees(running.answer, spot())) stopRequest();
    if (deferred && !running) onPause(performance.now());
  }

  function onPause(due: number): void {
    const [position, here] = [editor.getPosition(), spot()];
    const isUntouched = (answer: Answer): boolean => answer.length === here.length && !!typedSince(answer, here);
    // A request that has brought nothing through a whole pause is unlikely to bring what was typed since.
    deferred = running !== undefined && (running.answer.draft !== '' || isUntouched(running.answer));
    if (deferred) return;
    stopRequest();
    if (!position || !isPlainCaret(editor) || editor.inComposition || here.caret === 0) return;
    if (!AT_LINE_END.test(model.getLineContent(position.lineNumber).slice(position.column - 1))) return;
    if (!rest() && !answers.some((answer) => answer.done && isUntouched(answer))) void ask(due);
  }

  function onTyped(): void {
    const delay = settings['ai.completions.delayMilliseconds'];
    // The pause starts with the key, not once the editor has dealt with it. A paste from the menu has no key.
    const due = Math.max(keyAt, performance.now() - PREPARING_MILLISECONDS / 2) + delay;
    wanted = true;
    deferred = false;
    clearTimeout(timer);
    timer = setTimeout(onPause, due - performance.now() - Math.min(delay / 2, PREPARING_MILLISECONDS), due);
    if (running && performance.now() < running.due) stopRequest();
    // Some edits move the caret only after they have changed the text.
    queueMicrotask(() => {
      if (!wanted) return;
      reconsider();
      if (!ghostText.isShown() || !rest()) draw();
    });
  }

  async function askNow(): Promise<void> {
    editor.focus();
    dismiss();
    wanted = true;
    await ask(0);
    const message = 'There is no suggestion for this place. Files that are never sent get none.';
    if (wanted && !running && !rest()) notify({ severity: 'info', message });
  }

  function accept(part: (whole: Rest, following: string) => Rest): void {
    const [whole, position, { caret, read }] = [rest(), editor.getPosition(), spot()];
    if (!whole || !position) return;
    const { text, replaced } = part(whole, read(caret, caret + 1));
    closeList(editor);
    replaceRange(editor, monaco.Range.fromPositions(position, position.delta(0, replaced)), text);
  }

  const offer: Offer = {
    accept: () => accept((whole) => whole),
    acceptWord: () => accept(nextWordOf),
    dismiss() {
      dismiss();
      closeList(editor);
    },
  };
  const offers = offersIn(editor);
  Object.assign(offers, { inline: () => (ghostText.isShown() ? offer : undefined), ask: askNow });

  onEdit(editor, replica, (typed) => (typed ? onTyped() : dismiss()));
  onTurnAway(editor, dismiss);
  markEditor(editor, 'suggests-inline');
  own(
    editor.onKeyDown(({ browserEvent }) => {
      keyAt = browserEvent.timeStamp;
    }),
  );
  own(editor.onDidBlurEditorText(dismiss));
  own(editor.onDidCompositionEnd(onTyped));
  own(
    editor.onDidChangeCursorSelection(({ source, modelVersionId, oldModelVersionId }) => {
      if (modelVersionId === oldModelVersionId && !/^(modelChange|suggestion|snippet)$/.test(source)) dismiss();
    }),
  );
  createEffect(
    on([() => settings['ai.provider'], () => settings['ai.model'], () => settings['ai.completions.model']], () => {
      answers = [];
      dismiss();
    }),
  );
  onCleanup(() => {
    dismiss();
    Object.assign(offers, { inline: undefined, ask: undefined });
  });
}

/** Gives an editor inline suggestions, for as long as the reactive owner lives. */
export function suggestInline(editor: CodeEditor): void {
  const failures = createFailures('Inline suggestions');
  onCleanup(failures.clear);
  createEffect(on(replicaWith(modelIn(editor)), (replica) => replica && suggestIn(editor, replica, failures)));
}
