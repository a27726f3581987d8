import { codeOf, type Project } from '@codalus/protocol';
import { commandAction } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { type NotificationAction, showError } from '../../core/notifications.ts';
import { type PickItem, quickPick } from '../../core/quick-pick.ts';
import { shortPath } from '../../core/session.ts';
import { readyToRun } from '../../editors/before-running.ts';
import { openFile } from '../../editors/tabs.ts';
import { showOutput } from '../output/channel.ts';
import { runInTerminal } from '../terminal/terminals.ts';

interface Script {
  project: string;
  script: string;
}

let lastScript: Script | undefined;

/** Saves the folder's files, since commands read the disk, then starts. Each refusal comes with its way out. */
async function launch(start: () => Promise<unknown>): Promise<void> {
  if (!(await readyToRun('Builds and scripts', () => launch(start)))) return;
  try {
    await start();
  } catch (error) {
    const fixes: Record<string, NotificationAction> = {
      busy: { label: 'Cancel It and Start', run: () => host.solution.cancel().then(() => launch(start)) },
      'nothing-to-build': commandAction('Open a Terminal', 'terminal.new'),
    };
    const fix = fixes[codeOf(error) ?? ''];
    showError(error, fix && [fix]);
  }
}

function launchInOutput(start: () => Promise<void>): Promise<void> {
  return launch(() => start().then(() => showOutput('Build', { focus: false })));
}

export function build(project?: string): Promise<void> {
  return launchInOutput(() => host.solution.build({ project }));
}

function projectItem(project: Project): PickItem {
  const { name, file, members, problem } = project;
  const facts = [...project.outputTypes, ...project.frameworks.slice(0, 2)];
  const count = members.length === 1 ? '1 project' : `${members.length} projects`;
  return {
    label: name,
    description: problem ? `${shortPath(file)} can't be read: ${problem}` : shortPath(file),
    icon: problem ? 'warning' : members.length > 0 ? 'folder-library' : 'package',
    hint: members.length > 0 ? count : facts.join(', '),
    run: () => (project.buildable ? build(file) : openFile(file)),
  };
}

export async function buildProject(): Promise<void> {
  await quickPick({
    title: 'Build Project',
    placeholder: 'The project to build',
    emptyText: 'No project with something to build was found.',
    items: host.solution
      .projects()
      .then((all) => all.filter((each) => each.buildable || each.problem).map(projectItem)),
  });
}

async function pickScript(title: string): Promise<Script | undefined> {
  const isLast = ({ project, script }: Script): boolean =>
    project === lastScript?.project && script === lastScript.script;
  const items = host.solution.projects().then((projects) => {
    const withScripts = projects.filter(({ scripts }) => scripts.length > 0);
    const all = withScripts.flatMap(({ file, name: projectName, scripts }) =>
      scripts.map(({ name, detail }) => ({
        // In the label, the project's name can be typed to narrow the list.
        label: withScripts.length > 1 ? `${projectName}: ${name}` : name,
        description: detail,
        icon: 'play',
        target: { project: file, script: name },
      })),
    );
    const last = all.filter(({ target }) => isLast(target)).map((item) => ({ ...item, hint: 'last run' }));
    return [...last, ...all.filter(({ target }) => !isLast(target))];
  });
  const emptyText = 'No script was found. Add one under "scripts" in package.json.';
  const chosen = await quickPick({ title, placeholder: 'The script to run', emptyText, items });
  lastScript = chosen?.target ?? lastScript;
  return chosen?.target;
}

export async function runScript(): Promise<void> {
  const script = await pickScript('Run Script');
  if (script) await launchInOutput(() => host.solution.runScript(script));
}

/** For a script that keeps running or asks questions, such as a development server. */
export async function runScriptInTerminal(): Promise<void> {
  const script = await pickScript('Run Script in Terminal');
  if (script) await launch(async () => runInTerminal(await host.solution.prepareScript(script)));
}
