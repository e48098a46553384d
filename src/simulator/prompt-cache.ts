import { hashOf } from '../base/hash';
import { estimateTokens } from '../base/text';
import type { ModelRequest } from './request';

/** The API caches no shorter opening. */
const FEWEST_TOKENS = 1024;

/** Counts input as the API does: a long system prompt is written to the cache once, and read from it afterwards. */
export class PromptCache {
  private readonly held = new Set<string>();

  usageOf({ model, system, tools, raw }: ModelRequest): Record<string, number> {
    const opening = estimateTokens(system);
    if (opening < FEWEST_TOKENS || !raw.includes('"cache_control"')) return {};
    const key = hashOf(model, tools, system);
    const field = this.held.has(key) ? 'cache_read_input_tokens' : 'cache_creation_input_tokens';
    this.held.add(key);
    return { input_tokens: estimateTokens(raw) - opening, [field]: opening };
  }
}
