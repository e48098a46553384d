import { workerData } from 'node:worker_threads';
import { type Language, speak } from '../../base/l10n';

speak(workerData as Language);
