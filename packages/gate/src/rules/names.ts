/** Files that hold secrets, as patterns of a lower-case name with `*` for any text. */
export const SECRET_FILE_NAMES = [
  '.env',
  '.env.*',
  '*.env',
  '.envrc',
  '.pgpass',
  '.pypirc',
  '.npmrc',
  '.netrc',
  '_netrc',
  '.git-credentials',
  'secrets.json',
  'secrets.yml',
  'secrets.yaml',
  'id_rsa*',
  'id_dsa*',
  'id_ecdsa*',
  'id_ed25519*',
  '*.pfx',
  '*.p12',
  '*.p8',
  '*.ppk',
  '*.tfstate',
  '*.key',
  '*.pem',
  '*.crt',
  '*.cert',
  '*.snk',
  '*.publishsettings',
  '*.keystore',
  '*.jks',
];

const SECRET_FOLDER_NAMES = ['.env', '.ssh', '.aws'];
/** `GIT~1` is its short name on Windows. */
const GIT_FOLDER_NAMES = ['.git', 'git~1'];

/** A copy that an editor or a person made holds the same secrets. */
const BACKUP_SUFFIX = /(~|\.(bak|backup|old|orig|save|swp|tmp))$/;

const EXAMPLE_ENV_FILE =
  /^\.env(\..+)?\.(example|sample|template|dist|defaults)(\..+)?$|(^|\.)(example|sample|template)\.env$/;

/** Finds each text in which a name may hold one of these, in any spelling. That rules most out at little cost. */
function hintOf(patterns: readonly string[]): RegExp {
  const stems = patterns.map((pattern) => pattern.replace('*', '').replaceAll('.', '\\.'));
  return new RegExp(`${stems.join('|')}|[^\\0-\\x7f]`, 'i');
}

const HINTS = { file: hintOf(SECRET_FILE_NAMES), folder: hintOf(SECRET_FOLDER_NAMES), git: hintOf(GIT_FOLDER_NAMES) };

/** The name that Windows or macOS would open: any case, and without a stream such as `::$DATA` or trailing dots. */
function openedName(name: string): string {
  const [base = ''] = name.split(':', 1);
  let end = base.length;
  while (base[end - 1] === '.' || base[end - 1] === ' ') end--;
  return base.slice(0, end).normalize('NFKC').toLowerCase();
}

function matches(pattern: string, name: string): boolean {
  if (pattern.startsWith('*')) return name.endsWith(pattern.slice(1));
  return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

/** The pattern that makes this a secret file's name, if any. */
export function secretFilePattern(name: string): string | undefined {
  if (!HINTS.file.test(name)) return undefined;
  // Where a colon is an ordinary character, what follows it is part of the name.
  const spellings = [openedName(name), name.toLowerCase()].flatMap((each) => [each, each.replace(BACKUP_SUFFIX, '')]);
  return SECRET_FILE_NAMES.find((pattern) => spellings.some((spelling) => matches(pattern, spelling)));
}

export function isSecretFolderName(name: string): boolean {
  return SECRET_FOLDER_NAMES.includes(openedName(name));
}

/** The first part of the path that is a secret folder's name, if any. */
export function secretFolderIn(path: string): string | undefined {
  return HINTS.folder.test(path) ? path.split('/').find(isSecretFolderName) : undefined;
}

/** Such as `.env.example`: it shows which settings exist, and normally holds no real value. */
export function isExampleEnvFile(name: string): boolean {
  return EXAMPLE_ENV_FILE.test(openedName(name));
}

export function hasGitFolderName(path: string): boolean {
  return HINTS.git.test(path) && path.split('/').some((name) => GIT_FOLDER_NAMES.includes(openedName(name)));
}
