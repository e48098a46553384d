import type { Profile } from './profile';

const gateway = (
  base_url: string,
  secret_env: string,
  models: Profile['models'] = {},
): Profile => ({
  kind: 'gateway',
  auth: 'bearer',
  base_url,
  secret_env,
  models,
});

const GLM = { 'glm-4.7': { images: false, pdf: false, context_tokens: 200_000 } };
const KIMI = { 'kimi-k3': { pdf: false, context_tokens: 1_000_000 } };
const MINIMAX = { 'MiniMax-M3': { pdf: false, context_tokens: 1_000_000 } };
const QWEN = { 'qwen3.5-plus': { pdf: false, context_tokens: 1_000_000 } };

/** Starting points. docs/reference/providers.md says how far each has been checked. */
export const PRESETS: Record<string, Profile> = {
  anthropic: { kind: 'anthropic', secret_env: 'ANTHROPIC_API_KEY', models: {} },
  bedrock: { kind: 'bedrock', region: 'us-east-1', models: {} },
  vertex: { kind: 'vertex', region: 'global', models: {} },
  gateway: { kind: 'gateway', auth: 'bearer', models: {} },
  openrouter: gateway('https://openrouter.ai/api', 'OPENROUTER_API_KEY'),
  litellm: gateway('http://localhost:4000', 'LITELLM_API_KEY'),
  glm: gateway('https://api.z.ai/api/anthropic', 'ZAI_API_KEY', GLM),
  'glm-cn': gateway('https://open.bigmodel.cn/api/anthropic', 'ZHIPUAI_API_KEY', GLM),
  kimi: gateway('https://api.moonshot.ai/anthropic', 'MOONSHOT_API_KEY', KIMI),
  'kimi-cn': gateway('https://api.moonshot.cn/anthropic', 'MOONSHOT_API_KEY', KIMI),
  minimax: gateway('https://api.minimax.io/anthropic', 'MINIMAX_API_KEY', MINIMAX),
  'minimax-cn': gateway('https://api.minimaxi.com/anthropic', 'MINIMAX_API_KEY', MINIMAX),
  volcengine: gateway('https://ark.cn-beijing.volces.com/api/coding', 'ARK_API_KEY', {
    'doubao-seed-code': { pdf: false, context_tokens: 256_000 },
  }),
  bailian: gateway('https://dashscope.aliyuncs.com/apps/anthropic', 'DASHSCOPE_API_KEY', QWEN),
  'bailian-intl': gateway(
    'https://dashscope-intl.aliyuncs.com/apps/anthropic',
    'DASHSCOPE_API_KEY',
    QWEN,
  ),
};
