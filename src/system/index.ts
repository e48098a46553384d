export { builtFile } from './dist';
export { isInside, namesIn, portablePath, readUserFile, statOf } from './files';
export { gitFile } from './git';
export { onPath } from './on-path';
export { sendNotice, type Webhook, webhookAt, webhookIn } from './webhook';
export { WINDOWS } from './windows';
