import type {
  SkillPageRequest,
  SkillPageState,
  SkillPageUpdate,
} from '../../src/editor/skill-page/protocol';
import { useLatestMessage, vscode } from '../base/channel';

export const asking = (message: SkillPageRequest) => (): void => vscode?.postMessage(message);

export function useHost(): SkillPageUpdate | undefined {
  const message = useLatestMessage(asking({ type: 'ready' })) as SkillPageUpdate | undefined;
  if (message?.type === 'skill') vscode?.setState<SkillPageState>({ skillId: message.standing.id });
  return message;
}
