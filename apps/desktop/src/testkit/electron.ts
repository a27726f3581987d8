// A stand-in for the `electron` module, held to its typings and to the rules that its documentation states.
// It checks our wiring. It says nothing of how the real Electron behaves.
import { EventEmitter } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type * as Real from 'electron';

function emitterWith<T extends object>(members: T): EventEmitter & T {
  return Object.assign(new EventEmitter(), members);
}

/** Silent until started, and strict about its second argument. */
function mainPort(port: MessagePort): EventEmitter & { port: MessagePort } {
  const members = {
    start: () => void port.on('message', (data) => self.emit('message', { data, ports: [] })),
    postMessage(...args: unknown[]) {
      if (args.length > 1) throw new TypeError('The transfer list takes ports only.');
      port.postMessage(args[0]);
    },
  } satisfies Partial<Real.MessagePortMain>;
  const self = emitterWith({ ...members, port });
  port.on('close', () => self.emit('close'));
  return self;
}

class MessageChannelMain {
  private channel = new MessageChannel();
  port1 = mainPort(this.channel.port1);
  port2 = mainPort(this.channel.port2);
}

class WebContents
  extends EventEmitter
  implements Pick<Real.WebContents, 'send' | 'setWindowOpenHandler' | 'getZoomLevel' | 'setZoomLevel'>
{
  /** The preload's end. */
  ipcRenderer = new EventEmitter();
  onWindowOpen?: Parameters<Real.WebContents['setWindowOpenHandler']>[0];
  mainFrame = {
    url: '',
    postMessage: (channel, message, ports = []) => {
      const received = ports.map((port) => (port as unknown as { port: MessagePort }).port);
      this.ipcRenderer.emit(channel, { ports: received }, message);
    },
  } satisfies Partial<Real.WebFrameMain>;

  private zoomLevel = 0;

  getZoomLevel(): number {
    return this.zoomLevel;
  }

  setZoomLevel(level: number): void {
    this.zoomLevel = level;
  }

  send(channel: string, ...args: unknown[]): void {
    this.ipcRenderer.emit(channel, { ports: [] }, ...args);
  }

  setWindowOpenHandler(handler: NonNullable<WebContents['onWindowOpen']>): void {
    this.onWindowOpen = handler;
  }
}

type UsedOfWindow = 'loadURL' | 'focus' | 'close' | 'isDestroyed' | 'isMinimized' | 'isMaximized' | 'getNormalBounds';

export interface StandIn {
  module: Record<string, unknown>;
  /** The arguments of each call that would have reached the system, by function. */
  calls: Record<string, unknown[][]>;
  becomeReady(): void;
}

export function createStandIn(appPath: string, firstInstance: boolean): StandIn {
  const calls: StandIn['calls'] = {};
  const windows: BrowserWindow[] = [];
  let ready = false;
  let announceReady = (): void => {};
  const whenReady = new Promise<void>((resolve) => {
    announceReady = resolve;
  });

  function recorded<T = void>(name: string, when: 'before' | 'after' | 'any', result?: T): (...args: unknown[]) => T {
    return (...args) => {
      if (when === (ready ? 'before' : 'after')) throw new Error(`${name} works only ${when} the app is ready.`);
      calls[name] = [...(calls[name] ?? []), args];
      return result as T;
    };
  }

  const app = emitterWith({
    whenReady: () => whenReady,
    getAppPath: () => appPath,
    getVersion: () => '1.2.3',
    getPath: () => appPath,
    setPath: recorded('setPath', 'before'),
    requestSingleInstanceLock: recorded('requestSingleInstanceLock', 'before', firstInstance),
    focus: recorded('app.focus', 'after'),
    quit: recorded('quit', 'any'),
    exit: recorded('exit', 'any'),
  } satisfies Partial<Real.App>);

  class BrowserWindow extends EventEmitter implements Pick<Real.BrowserWindow, UsedOfWindow> {
    static getAllWindows = () => windows;
    static getFocusedWindow = () => windows.at(-1) ?? null;
    webContents = new WebContents();
    /** Stands for the page's `beforeunload`. */
    pageObjects = () => false;
    isDestroyed = () => !windows.includes(this);
    isMinimized = () => false;
    isMaximized = () => false;
    getNormalBounds = () => ({ x: 0, y: 0, width: 900, height: 700 });
    focus = () => recorded('focus', 'after')(this);

    constructor(readonly options: Real.BrowserWindowConstructorOptions) {
      super();
      recorded('BrowserWindow', 'after')(options);
      windows.push(this);
    }

    async loadURL(url: string): Promise<void> {
      this.webContents.mainFrame.url = url;
      this.webContents.emit('did-navigate', {}, url);
    }

    close(): void {
      this.emit('close');
      let goesAhead = !this.pageObjects();
      if (!goesAhead) this.webContents.emit('will-prevent-unload', { preventDefault: () => (goesAhead = true) });
      if (!goesAhead) return;
      windows.splice(windows.indexOf(this), 1);
      this.emit('closed');
    }
  }

  const chosen = { canceled: false, filePaths: [appPath] };
  const module = {
    app,
    BrowserWindow,
    MessageChannelMain,
    ipcMain: new EventEmitter(),
    nativeTheme: { shouldUseDarkColors: false } satisfies Partial<Real.NativeTheme>,
    net: { fetch: recorded('fetch', 'after', Promise.resolve(new Response())) } satisfies Partial<Real.Net>,
    Menu: {
      buildFromTemplate: (template) => template as unknown as Real.Menu,
      setApplicationMenu: recorded('setApplicationMenu', 'any'),
    } satisfies Partial<typeof Real.Menu>,
    protocol: {
      registerSchemesAsPrivileged: recorded('registerSchemesAsPrivileged', 'before'),
      handle: recorded('handle', 'after'),
    } satisfies Partial<Real.Protocol>,
    session: {
      defaultSession: {
        setPermissionRequestHandler: recorded('setPermissionRequestHandler', 'after'),
        setPermissionCheckHandler: recorded('setPermissionCheckHandler', 'after'),
        setSpellCheckerEnabled: recorded('setSpellCheckerEnabled', 'after'),
        setSpellCheckerLanguages: recorded('setSpellCheckerLanguages', 'after'),
      } satisfies Partial<Real.Session>,
    },
    dialog: {
      showErrorBox: recorded('showErrorBox', 'any'),
      showOpenDialog: recorded('showOpenDialog', 'after', Promise.resolve(chosen)),
      showSaveDialog: recorded('showSaveDialog', 'after', Promise.resolve({ canceled: true, filePath: '' })),
    } satisfies Partial<Real.Dialog>,
    shell: {
      openExternal: recorded('openExternal', 'after', Promise.resolve()),
      trashItem: recorded('trashItem', 'after', Promise.resolve()),
      showItemInFolder: recorded('showItemInFolder', 'after'),
    } satisfies Partial<Real.Shell>,
  };

  return {
    module,
    calls,
    becomeReady() {
      ready = true;
      announceReady();
    },
  };
}
