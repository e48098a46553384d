import './language';
import { parentPort } from 'node:worker_threads';
import { noteSecrets } from '../../base/secrets';
import { link } from './link';
import { reading } from './reading';

noteSecrets(process.env);
if (parentPort) link(parentPort, reading);
