import type * as acp from '@agentclientprotocol/sdk';
import { type AgentChoice, CodalusError, type FormField, type FormValues } from '@codalus/protocol';
import type { Serving } from './serving.ts';

const MOST_FIELDS = 50;

const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** The SDK leaves unchecked the choices of a list whose items have a type that it doesn't know. */
function choicesIn(plain: unknown, titled: unknown): AgentChoice[] {
  const given: unknown[] = [titled ?? plain].flat();
  return given.flatMap((each) => {
    const { const: value = each, title, description } = Object(each);
    if (typeof value !== 'string') return [];
    return { value, name: textIn(title) ?? value, description: textIn(description) };
  });
}

/** Undefined for a type that Codalus doesn't know. */
function fieldOf(name: string, schema: acp.ElicitationPropertySchema, required: boolean): FormField | undefined {
  // The protocol lets null stand for what is absent.
  const given = Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== null));
  const { title, description, default: initial, items = {} } = Object(given);
  const common = { name, label: title || name, description, required, initial };
  const { minimum, maximum, minLength, maxLength, format, minItems, maxItems, oneOf, enum: values } = Object(given);
  switch (schema.type) {
    case 'boolean':
      return { ...common, type: 'boolean' };
    case 'number':
    case 'integer':
      return { ...common, type: 'number', whole: schema.type === 'integer', minimum, maximum };
    case 'array':
      return { ...common, type: 'choices', choices: choicesIn(items.enum, items.anyOf), minItems, maxItems };
    case 'string':
      return oneOf || values
        ? { ...common, type: 'choice', choices: choicesIn(values, oneOf) }
        : { ...common, type: 'text', format, minLength, maxLength };
    default:
      return undefined;
  }
}

function fieldsOf({ properties = {}, required }: acp.ElicitationSchema): FormField[] {
  const entries = Object.entries(properties);
  if (entries.length > MOST_FIELDS) throw new CodalusError('too-large', `A form may have ${MOST_FIELDS} fields.`);
  return entries.flatMap(([name, schema]) => {
    const isNeeded = required?.includes(name) === true;
    const field = fieldOf(name, schema, isNeeded);
    if (!field && isNeeded) throw new CodalusError('bad-form', `Codalus can't ask for a value of type ${schema.type}.`);
    return field ?? [];
  });
}

/** What the user typed passes the gate like a question. */
async function clearValues({ gate }: Serving, fields: FormField[], values: FormValues): Promise<FormValues> {
  const given = fields.filter(({ name }) => Object.hasOwn(values, name));
  const cleared = given.map(async ({ name, type }) => [
    name,
    type === 'text' ? (await gate.clear(String(values[name]))).text : values[name],
  ]);
  return Object.fromEntries(await Promise.all(cleared));
}

export async function elicit(
  serving: Serving,
  request: acp.CreateElicitationRequest,
): Promise<acp.CreateElicitationResponse> {
  const { approvals, title: agent } = serving;
  const exchange = serving.exchange();
  if (!exchange) return { action: 'cancel' };
  const { message, mode, url, requestedSchema } = Object(request);
  serving.log(`elicitation/create ${mode}`);
  if (mode !== 'form' && !(mode === 'url' && /^https?:\/\//i.test(url) && URL.canParse(url))) {
    throw new CodalusError('bad-form', 'Codalus shows forms, and opens http and https addresses.');
  }
  const fields = mode === 'form' ? fieldsOf(requestedSchema) : [];
  const answer = await approvals.ask(
    mode === 'form' ? { kind: 'form', agent, message, fields } : { kind: 'link', agent, message, url },
    exchange.signal,
    exchange.turn.conversation,
  );
  if (answer.choice === 'submit')
    return { action: 'accept', content: await clearValues(serving, fields, answer.values) };
  return { action: answer.choice === 'allow' ? 'accept' : answer.choice === 'cancelled' ? 'cancel' : 'decline' };
}
