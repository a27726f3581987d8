import { CodalusError, codeOf, type DocumentChange, type DocumentState, type TextEdit } from '@codalus/protocol';
import { createSignal, type Signal } from 'solid-js';
import { afterKey } from '../core/after-key.ts';
import { host } from '../core/host.ts';
import { showUnlessDisconnected } from '../core/notifications.ts';
import { monaco } from './monaco.ts';
import { Replication } from './replication.ts';
import { copyWithHistory } from './undo-history.ts';
import { uriOf } from './uris.ts';

type Model = monaco.editor.ITextModel;

/** A Monaco model kept in step with one of the host's documents. Its getters are reactive. */
export class Replica {
  private readonly modelSignal: Signal<Model>;
  private readonly stateSignal: Signal<DocumentState>;
  private readonly aheadSignal = createSignal(false);
  private replication: Replication;
  private sending: Promise<void> | undefined;
  private catchingUp: Promise<void> | undefined;
  /** The whole text is on its way to the host, or still has to go. Versions mean nothing until it has arrived. */
  private unrestored = false;
  private recording = true;

  constructor(text: string, state: DocumentState) {
    this.stateSignal = createSignal(state);
    this.modelSignal = createSignal(this.createModel(text, state.path));
    this.replication = new Replication(crypto.randomUUID(), state.version, text.length);
  }

  /** Replaced when the document moves, because a model's address is fixed. */
  get model(): Model {
    return this.modelSignal[0]();
  }

  /** Its `version` lags: after `flush`, use this class's own. */
  get state(): DocumentState {
    return this.stateSignal[0]();
  }

  get path(): string {
    return this.state.path;
  }

  get version(): number {
    return this.replication.version;
  }

  /** Has edits that the host has not confirmed. */
  get ahead(): boolean {
    return this.aheadSignal[0]();
  }

  get dirty(): boolean {
    return this.state.dirty || this.ahead;
  }

  /** Resolves once the host has all of the editor's text. Await it before asking the host about a position. */
  flush(): Promise<void> {
    this.sending ??= this.sendAll().finally(() => {
      this.sending = undefined;
    });
    return this.sending;
  }

  private async sendAll(): Promise<void> {
    await this.catchingUp;
    if (this.unrestored) await this.catchUp();
    while (!this.replication.settled) {
      const { source, version: baseVersion } = this.replication;
      await host.documents.edit({ path: this.path, baseVersion, edits: this.replication.takeEdits(), source });
      // Accepted or refused, an answer comes after a change. Without one, some were missed.
      if (this.replication.version === baseVersion) await this.catchUp();
    }
    this.aheadSignal[1](false);
  }

  sendInBackground(): void {
    this.flush().catch(showUnlessDisconnected);
  }

  receive(change: DocumentChange): void {
    if (this.unrestored) return;
    if (change.version === this.version + 1) this.applyRemote(this.replication.receive(change));
    else if (change.version > this.version) this.catchUp().catch(showUnlessDisconnected);
  }

  receiveState(state: DocumentState): void {
    if (state.id === this.state.id) this.stateSignal[1](state);
  }

  /** Reopens the document after a gap in its events. Unsaved text wins over whatever the host has. */
  catchUp(): Promise<void> {
    this.catchingUp ??= this.reopen().finally(() => {
      this.catchingUp = undefined;
    });
    return this.catchingUp;
  }

  private async reopen(): Promise<void> {
    const { path, id, stamp } = this.state;
    const opened = await host.documents.open({ path }).catch((error: unknown) => {
      // The file may be gone by now, and unsaved text must get back all the same.
      if (!this.dirty || codeOf(error) === 'disconnected') throw error;
    });
    const missed =
      opened && !this.unrestored && (await host.documents.changesSince({ path, id, version: this.version }));
    // It was closed meanwhile, or another document took its path.
    if (this.model.isDisposed()) return;
    if (missed && opened.kind === 'text') {
      for (const change of missed) if (change.version === this.version + 1) this.receive(change);
      if (opened.state.version >= this.state.version) this.stateSignal[1](opened.state);
    } else if (this.dirty) {
      await this.restore(path, stamp);
    } else if (opened?.kind === 'text') {
      const { text, state } = opened;
      if (text !== this.model.getValue())
        this.applyRemote([{ from: 0, to: this.model.getValueLength(), insert: text }]);
      this.replication = new Replication(this.replication.source, state.version, text.length);
      this.stateSignal[1](state);
    } else {
      throw new CodalusError('not-text', `${path} is no longer a text file.`);
    }
  }

  private async restore(path: string, stamp: string): Promise<void> {
    const text = this.model.getValue();
    this.unrestored = true;
    this.aheadSignal[1](true);
    // Typing meanwhile is recorded on top of this text.
    this.replication = new Replication(this.replication.source, 0, text.length);
    const state = await host.documents.restore({ path, text, stamp, source: this.replication.source });
    this.replication.version = state.version;
    this.unrestored = false;
    this.stateSignal[1](state);
    this.sendInBackground();
  }

  moveTo(path: string): void {
    const old = this.model;
    const model = this.unrecorded(() => copyWithHistory(old, (text) => this.createModel(text, path)));
    this.stateSignal[1]((state) => ({ ...state, path }));
    this.modelSignal[1](model);
    old.dispose();
  }

  /** Changes the model without telling the host. */
  private unrecorded<T>(change: () => T): T {
    this.recording = false;
    try {
      return change();
    } finally {
      this.recording = true;
    }
  }

  private createModel(text: string, path: string): Model {
    const uri = uriOf(path);
    monaco.editor.getModel(uri)?.dispose();
    // Monaco takes a leading U+FEFF for a BOM. Here it is text, since the host keeps the BOM.
    const model = monaco.editor.createModel(text.startsWith('\uFEFF') ? `\uFEFF${text}` : text, undefined, uri);
    model.setEOL(monaco.editor.EndOfLineSequence.LF);
    model.onDidChangeContent(({ changes }) => {
      if (!this.recording) return;
      this.replication.recordLocal(
        changes.map((change) => ({
          from: change.rangeOffset,
          to: change.rangeOffset + change.rangeLength,
          insert: change.text,
        })),
      );
      this.aheadSignal[1](true);
      afterKey(() => this.sendInBackground());
    });
    return model;
  }

  /** Applies another's change as an undo step of its own. */
  private applyRemote(edits: TextEdit[]): void {
    if (edits.length === 0) return;
    const { model } = this;
    const operations = edits.map(({ from, to, insert }) => ({
      range: monaco.Range.fromPositions(model.getPositionAt(from), model.getPositionAt(to)),
      text: insert,
    }));
    this.unrecorded(() => {
      model.pushStackElement();
      model.pushEditOperations(null, operations, () => null);
      model.pushStackElement();
    });
  }
}
