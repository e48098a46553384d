export { Minimatch } from 'minimatch';
