import type {
  DashboardAction,
  DashboardPageState,
  DashboardRequest,
  DashboardUpdate,
} from '../../src/editor/dashboard/protocol';
import { useLatestMessage, vscode } from '../base/channel';

export const CAN_ACT = vscode !== undefined;

export function send(message: DashboardRequest): void {
  vscode?.postMessage(message);
}

/** A button's handler that asks for a command. */
export const act = (action: DashboardAction) => (): void => send({ type: 'act', action });

export function useHost(): DashboardUpdate | undefined {
  const message = useLatestMessage(() => send({ type: 'show', caseId: undefined })) as
    DashboardUpdate | undefined;
  if (message?.type === 'report')
    vscode?.setState<DashboardPageState>({ dir: message.dir, tab: message.tab });
  return message;
}
