// Claude Code runs this before each shell command. It prints nothing for one that needs no decision.
import { json } from 'node:stream/consumers';
import { decide } from './decide.mjs';

const { tool_input, permission_mode } = await json(process.stdin);
const decision = decide(tool_input?.command ?? '', permission_mode);
if (decision)
  console.log(
    JSON.stringify({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: decision.action,
        permissionDecisionReason: decision.reason,
      },
    }),
  );
