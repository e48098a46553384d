export { startSimulator } from './server';
