import type * as vscode from 'vscode';
import type { Library } from '../../library';
import type { Survey } from '../../reports';
import type { JobRecord } from '../../workspace';
import type { Runs } from '../jobs/runs';

/** What a skill's page needs of the host, which owns the page. */
export interface SkillPageHost {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  runs: Runs;
  onDidChangeFiles: vscode.Event<void>;
  library: () => Promise<Library>;
  survey: () => Promise<Survey>;
  jobs: () => Promise<{ job: JobRecord }[]>;
}
