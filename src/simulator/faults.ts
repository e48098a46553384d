import type { ErrorReply, SimulatedReply } from './reply';

function apiError(status: number, type: string, message: string, headers = {}): ErrorReply {
  return { status, headers, body: { type: 'error', error: { type, message } } };
}

const badRequest = (message: string): ErrorReply => apiError(400, 'invalid_request_error', message);

export function rateLimit(retryAfterSeconds?: number): ErrorReply {
  const headers = retryAfterSeconds ? { 'retry-after': String(retryAfterSeconds) } : {};
  return apiError(429, 'rate_limit_error', 'Too many requests', headers);
}

/** The headers by which the CLI learns how much of a subscription's five-hour quota is used. */
export function quotaHeaders(used: number): Record<string, string> {
  const reset = String(Math.floor(Date.now() / 1000) + 3600);
  const prefix = 'anthropic-ratelimit-unified';
  return {
    [`${prefix}-status`]: used >= 1 ? 'rejected' : 'allowed_warning',
    [`${prefix}-reset`]: reset,
    [`${prefix}-representative-claim`]: 'five_hour',
    [`${prefix}-5h-utilization`]: String(used),
    [`${prefix}-5h-reset`]: reset,
    [`${prefix}-5h-surpassed-threshold`]: '0.9',
  };
}

/** Every way in which the API is known to fail, ready to be returned from an `intercept`. */
export const FAULTS = {
  tooLong: badRequest('prompt is too long: 1200000 tokens > 1000000 maximum'),
  noCredit: badRequest('Your credit balance is too low to access the Anthropic API.'),
  unsupported: badRequest('context_management: Extra inputs are not permitted'),
  badRequest: badRequest('Something about this request is wrong'),
  badKey: apiError(401, 'authentication_error', 'invalid x-api-key'),
  forbidden: apiError(403, 'permission_error', 'This key may not use this resource'),
  unknownModel: apiError(404, 'not_found_error', 'model: no-such-model'),
  unknownEndpoint: { status: 404, body: '<html><body><h1>404 Not Found</h1></body></html>' },
  proxyLimit: { status: 413, body: '<html><body>413 Request Entity Too Large</body></html>' },
  rateLimited: rateLimit(3),
  rateLimitedForLong: rateLimit(120),
  quotaSpent: apiError(429, 'rate_limit_error', 'Usage limit reached', quotaHeaders(1)),
  serverError: apiError(500, 'api_error', 'Internal server error'),
  overloaded: apiError(529, 'overloaded_error', 'Overloaded'),
  streamCut: { text: 'Half an ans', breaks: 'cut' },
  earlyEof: { text: 'Half an ans', breaks: 'early-eof' },
  streamError: { text: 'Half an ans', breaks: 'error-event' },
  stall: { text: 'Half an ans', breaks: 'stall' },
  hang: 'hang',
  refusal: { text: 'I cannot help with that.', stopReason: 'refusal' },
  safetyFilter: { stopReason: 'refusal', category: 'cyber' },
  errorAsReply: { text: 'API Error: Rate limit reached' },
  outputLimit: { text: 'And on it goes. ', stopReason: 'max_tokens' },
  empty: { text: '' },
} as const satisfies Record<string, SimulatedReply>;
