import { existsSync } from 'node:fs';
import { joinPath } from '@codalus/protocol';
import { namesIn } from '@codalus/system';

const RULE_FILES = ['.codalusignore', '.codalus/settings.json'];

/** The file that is plainly meant as `wanted`: in another case, or with the ending that Notepad adds. */
async function meantAs(folder: string, [wanted, ...rest]: string[]): Promise<string | undefined> {
  const names = await namesIn(folder);
  const name = names.find((each) => each.toLowerCase().replace(/\.txt$/, '') === wanted);
  if (!name || rest.length === 0) return name;
  const inner = await meantAs(joinPath(folder, name), rest);
  return inner && `${name}/${inner}`;
}

/** What to do about a rule file of `folder` that would be passed over in silence because of its name. */
export async function misnamedIn(folder: string): Promise<string | undefined> {
  const fixes = RULE_FILES.map(async (wanted) => {
    const found = await meantAs(folder, wanted.split('/'));
    // A disk that ignores case finds it as it is.
    return found && found !== wanted && !existsSync(joinPath(folder, wanted)) && `rename ${found} to ${wanted}`;
  });
  return (await Promise.all(fixes)).find(Boolean) || undefined;
}
