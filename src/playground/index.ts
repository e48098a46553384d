export { saveAsCase } from './save-case';
export { type ChatRequest, ChatSession } from './session';
export type { ChatControls } from './transport';
