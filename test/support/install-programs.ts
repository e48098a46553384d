import { mochaGlobalSetup } from './setup';

mochaGlobalSetup();
