export { builtFile } from './dist';
export { isInside, namesIn, portablePath, readUserFile, statOf } from './files';
export { gitFile } from './git';
export { onPath } from './on-path';
export { Repository } from './repository';
export { sendNotice, type Webhook, webhookAt, webhookIn } from './webhook';
export { WINDOWS } from './windows';
