import type {
  OverviewPageState,
  OverviewRequest,
  OverviewUpdate,
} from '../../src/editor/overview/protocol';
import { useLatestMessage, vscode } from '../base/channel';

export function send(message: OverviewRequest): void {
  vscode?.postMessage(message);
}

export function useHost(): OverviewUpdate | undefined {
  const message = useLatestMessage(() => send({ type: 'ready' })) as OverviewUpdate | undefined;
  if (message?.type === 'overview')
    vscode?.setState<OverviewPageState>({ tab: message.tab, filter: message.filter });
  return message;
}
