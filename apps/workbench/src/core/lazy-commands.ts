import type { Command, CommandTarget } from './commands.ts';

type Builder<Actions> = (
  name: string,
  title: string,
  /** Its place in the family's menu. With 0 it is only in the `menus` that it names itself. */
  order: number,
  act: (actions: Actions, target?: CommandTarget) => unknown,
  rest?: Partial<Command>,
) => Command;

/** Builds a family of commands whose code loads when one of them first runs. */
export function lazyCommands<Actions>(
  load: () => Promise<Actions>,
  { prefix, menu, ...common }: { prefix: string; menu: string } & Partial<Command>,
): Builder<Actions> {
  return (name, title, order, act, rest) => ({
    id: `${prefix}.${name}`,
    title,
    run: async (target) => act(await load(), target),
    ...common,
    ...rest,
    menus: [...(order ? [{ menu, order }] : []), ...(rest?.menus ?? [])],
  });
}
