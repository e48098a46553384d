import { isRecord, tryJson } from '../base/values';
import { describeIssues, FOR_A_MODEL, z } from '../base/zod';
import type { Call } from './call';

export type ParsedReply<T> = { value: T } | { problem: string; raw: string };

const converted = new WeakMap<z.core.$ZodType, object>();

/** The CLI accepts only draft 7. Extra keys are let through here and dropped by zod. */
export function jsonSchemaOf(schema: z.ZodType): object {
  // Only a pipe's first stage shapes the reply, and many pipes may share it.
  const shape = schema instanceof z.ZodPipe ? schema.in : schema;
  const json = converted.get(shape) ?? {
    ...z.toJSONSchema(shape, { target: 'draft-7', io: 'input' }),
    $schema: undefined,
  };
  converted.set(shape, json);
  return json;
}

/** The validated reply: from the tool call if there was one, else from JSON in the text. */
export function readStructured<T>(
  call: Pick<Call, 'text' | 'structured'>,
  schema: z.ZodType<T>,
): ParsedReply<T> {
  const candidates = call.structured === undefined ? objectsIn(call.text) : [call.structured];
  const attempts = candidates.map((candidate) => schema.safeParse(candidate, FOR_A_MODEL));
  const valid = attempts.findLast((attempt) => attempt.success);
  if (valid) return { value: valid.data };
  const error = attempts.at(-1)?.error;
  return {
    problem: error ? describeIssues(error) : 'it held no JSON object',
    raw: call.structured === undefined ? call.text : JSON.stringify(call.structured),
  };
}

function objectsIn(text: string): unknown[] {
  const whole = [text];
  const fenced = [...text.matchAll(/```\w*\s*(\{[^]*?\})\s*```/g)].map(([, json = '']) => json);
  const outermost = [text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)];
  const tiers = [whole, fenced, outermost].map((tier) => tier.map(tryJson).filter(isRecord));
  return tiers.find((objects) => objects.length > 0) ?? [];
}
