import { delimiter } from 'node:path';
import { isInside } from '@codalus/protocol';

export type Environment = Readonly<Record<string, string>>;

/** Variables to set. Undefined or null removes one. */
export type EnvironmentChanges = Readonly<Record<string, string | undefined | null>>;

/** They steer Codalus or Electron, and would mislead another program. One of them holds a key. */
const INTERNAL =
  /^(CODALUS_.*|ELECTRON_(RUN_AS_NODE|NO_ATTACH_CONSOLE|NO_ASAR)|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|NODE_CHANNEL_.*)$/i;

/** What `npm start` and `npx` add. It describes Codalus's own package, and nvm refuses to work under that prefix. */
const ADDED_BY_NPM =
  /^(npm_(package_.*|lifecycle_.*|command|execpath|node_execpath|config_((local_|global_)?prefix|user_agent))|INIT_CWD)$/;
const FOLDER_ADDED_BY_NPM = /[\\/](node_modules[\\/]\.bin|node-gyp-bin)$/;

export function withChanges(
  environment: Environment,
  changes: EnvironmentChanges = {},
  system: NodeJS.Platform = process.platform,
): Environment {
  const result = { ...environment };
  for (const [given, value] of Object.entries(changes)) {
    // Windows ignores the case of names. One spelling lets `PATH` be read and replaced as it is everywhere else.
    const name = system === 'win32' ? given.toUpperCase() : given;
    if (typeof value === 'string') result[name] = value;
    else delete result[name];
  }
  return result;
}

/** A variable by a name that someone wrote. */
export function variableIn(environment: Environment, given: string): string | undefined {
  const name = process.platform === 'win32' ? given.toUpperCase() : given;
  return Object.hasOwn(environment, name) ? environment[name] : undefined;
}

export function pathFolders(environment: Environment): string[] {
  return environment.PATH?.split(delimiter).filter(Boolean) ?? [];
}

/** An AppImage puts its own folders first in these lists, where other programs would pick up its libraries. */
function addedByAppImage(environment: Environment): EnvironmentChanges {
  const { APPIMAGE, APPDIR } = environment;
  if (!APPIMAGE || !APPDIR) return {};
  const lists = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'].map((name) => {
    const others = environment[name]?.split(':').filter((folder) => !isInside(APPDIR, folder));
    return [name, others?.join(':') || null];
  });
  // zsh would give every program the name in ARGV0.
  return { ...Object.fromEntries(lists), APPIMAGE: null, APPDIR: null, ARGV0: null, OWD: null };
}

/** The environment as the user had it before Codalus, Electron, an AppImage or npm added to it. */
export function withoutInternals(inherited: EnvironmentChanges): Environment {
  const underNpm = inherited.npm_lifecycle_event !== undefined;
  const isOurs = (name: string): boolean => INTERNAL.test(name) || (underNpm && ADDED_BY_NPM.test(name));
  const foreign = withChanges({}, Object.fromEntries(Object.entries(inherited).filter(([name]) => !isOurs(name))));
  const kept = withChanges(foreign, addedByAppImage(foreign));
  const folders = pathFolders(kept).filter((folder) => !FOLDER_ADDED_BY_NPM.test(folder));
  return withChanges(kept, {
    PATH: underNpm ? folders.join(delimiter) : kept.PATH,
    XDG_CURRENT_DESKTOP: inherited.ORIGINAL_XDG_CURRENT_DESKTOP ?? kept.XDG_CURRENT_DESKTOP,
  });
}
