import type { Tool, ToolContext, ToolOutput } from '@codalus/chat';
import { CodalusError, type StepFace } from '@codalus/protocol';
import * as z from 'zod';

interface ToolDeclaration<Input> extends Omit<Tool, 'parameters' | 'describe' | 'run'> {
  input: z.ZodType<Input>;
  describe?(input: Input): Pick<StepFace, 'target' | 'locations'>;
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

/** Every request repeats the schemas, so they leave out what tells a model nothing. */
function schemaOf(input: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema;
}

/** A built-in tool: one schema tells the model of its arguments, and checks them. */
export function defineTool<Input>({ input, describe, run, ...tool }: ToolDeclaration<Input>): Tool {
  function parse(given: Record<string, unknown>): Input {
    // Models write null for an argument that they leave out.
    const result = input.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
    if (result.success) return result.data;
    const problems = result.error.issues.map(({ path, message }) =>
      [path.join('.'), message].filter(Boolean).join(': '),
    );
    throw new CodalusError('bad-arguments', `Wrong arguments for ${tool.name}. ${problems.join('; ')}.`);
  }
  return {
    ...tool,
    parameters: schemaOf(input),
    describe: describe && ((given) => describe(parse(given))),
    run: async (given, context) => run(parse(given), context),
  };
}
