import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ResultStore } from '../../src/compare/result-store';
import { summarise } from '../../src/compare/report/summary';
import { portablePath } from '../../src/system/files';
import { BASELINE, SKILL } from '../../src/workspace/asset-kinds';
import { listAssets, versionDir } from '../../src/workspace/assets';
import { readChanges } from '../../src/workspace/migrations/changes';
import { listProjects } from '../../src/workspace/projects/project';
import { readInheritedResults } from '../../src/workspace/skillmanager/results';
import { Workspace } from '../../src/workspace/workspace';
import { filesIn, folder, readJson } from '../support/files';

assert.ok(process.env.SAMPLES, 'Set SAMPLES to the folder that holds skillmanager/.');
const SAMPLES = join(process.env.SAMPLES, 'skillmanager');
const SUFFIX = '.expected.json';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const contentsOf = (dir) =>
  Object.fromEntries(filesIn(dir).map((path) => [path, readFileSync(join(dir, path))]));
const jsonIfAny = (...path) => (existsSync(join(...path)) ? readJson(...path) : null);
const pick = (from, ...keys) => Object.fromEntries(keys.map((key) => [key, from[key]]));
const sorted = (items, key) => items.toSorted((a, b) => a[key].localeCompare(b[key]));

async function describeAsset(root, { dir, meta }) {
  const changes = await readChanges(dir, Number(meta.version.slice(1)));
  const { manual, auto } = readJson(dir, 'tags.json');
  const values = (tags) => tags.map(({ value }) => value);
  const having = (status) => values(auto.filter((tag) => tag.status === status));
  return {
    ...pick(meta, 'id', 'name', 'purpose', 'provider', 'version'),
    dir: portablePath(root, dir),
    versions: ['v1', ...changes.map(({ to_version }) => `v${to_version}`)],
    changes: changes.map(({ changed_fields }) => changed_fields),
    tags: {
      manual: values(manual),
      approved: having('approved'),
      pending: having('pending'),
      rejected: having('rejected'),
    },
  };
}

for (const file of readdirSync(SAMPLES).filter((name) => name.endsWith(SUFFIX))) {
  describe(`the SkillManager sample "${basename(file, SUFFIX)}"`, () => {
    const expected = readJson(SAMPLES, file);
    const original = contentsOf(join(SAMPLES, expected.workspace));
    let root, skills, baselines, projects;
    const skillOf = (id) => skills.find(({ meta }) => meta.id === id).meta;
    const nameOf = (id) => skillOf(id).name;
    const eachProject = (check) => {
      for (const want of expected.projects)
        check(
          want,
          projects.find(({ config }) => config.id === want.id),
        );
    };

    before(async () => {
      root = folder(original);
      const workspace = await Workspace.open(root);
      const whole = ({ items, broken }) => (assert.deepEqual(broken, []), items);
      skills = whole(await listAssets(workspace, SKILL));
      baselines = whole(await listAssets(workspace, BASELINE));
      projects = await Promise.all(
        whole(await listProjects(workspace)).map(async (project) => {
          const store = await ResultStore.load(project);
          const files = await readInheritedResults(project);
          return { ...project, store, files, report: summarise(store) };
        }),
      );
    });

    it('is only added to', () => {
      assert.deepEqual(pick(contentsOf(root), ...Object.keys(original)), original);
      for (const path of filesIn(root).filter((one) => !(one in original)))
        assert.match(path, /^(workspace\.json$|\.local\/|logs\/\.gitignore$)|\/history\/v\d+\//);
    });

    it('has its skills, with every version', async () => {
      const found = skills.map(async (asset) => {
        const common = await describeAsset(root, asset);
        const hashes = common.versions.map(async (version) => [
          version,
          sha256((await SKILL.read(await versionDir(asset, version))).content),
        ]);
        const sources = jsonIfAny(asset.dir, 'provenance.json')?.source_skills;
        return {
          ...common,
          ...pick(asset.meta, 'type', 'description'),
          content_sha256: Object.fromEntries(await Promise.all(hashes)),
          effective_tags: [...common.tags.manual, ...common.tags.approved],
          provenance_sources: sources?.map(({ skill_name }) => skill_name) ?? null,
        };
      });
      assert.deepEqual(sorted(await Promise.all(found), 'id'), sorted(expected.skills, 'id'));
    });

    it('has its baselines', async () => {
      const found = baselines.map(async (asset) => {
        const { cases } = await BASELINE.read(await versionDir(asset));
        return {
          ...(await describeAsset(root, asset)),
          case_count: cases.length,
          cases: cases.map((one) => pick(one, 'id', 'name', 'category')),
        };
      });
      assert.deepEqual(sorted(await Promise.all(found), 'id'), sorted(expected.baselines, 'id'));
    });

    it('has its projects', () => {
      eachProject((want, { dir, config, report }) => {
        const stored = readJson(dir, 'config.json');
        const found = {
          ...pick(report.project, 'id', 'name', 'status'),
          dir: portablePath(root, dir),
          stored_progress: stored.progress,
          skills: config.skills.map((skill) => ({
            ...pick(skill, 'name', 'version', 'local_path'),
            original: stored.original_skill_ids.includes(skill.ref_id),
          })),
          baselines: config.baselines.map((one) => pick(one, 'name', 'version')),
        };
        assert.deepEqual(found, pick(want, ...Object.keys(found)));
        assert.equal(report.project.read_only, true);
      });
    });

    it('places each result file, and counts nothing else', () => {
      eachProject((want, { dir, config, store, files, report }) => {
        const found = files.map(({ path, key }) => {
          const { trial, of } = store.slots.find(
            ({ variant, caseId }) => variant === key.variant && caseId === key.caseId,
          );
          return {
            file: portablePath(dir, path),
            skill: of.name,
            baseline: config.baselines[trial.baseline].name,
            case_id_in_file: readJson(path).case_id ?? null,
            case_id_by_input: trial.testCase.id,
            ...pick(store.get(key), 'status', 'error', 'scores'),
          };
        });
        assert.deepEqual(sorted(found, 'file'), sorted(want.results, 'file'));
        const count = (state) =>
          store.slots.filter((slot) => store.standing(slot).state === state).length;
        assert.deepEqual(
          { total: files.length, completed: count('scored'), failed: count('unscored') },
          want.results_on_disk,
        );
        assert.equal(report.progress.done, want.results_on_disk.completed);
      });
    });

    it('recomputes each ranking', () => {
      eachProject((want, { dir, report }) => {
        const stored = jsonIfAny(dir, 'results/summary.json');
        const summary = stored && {
          total_cases: report.cases.length,
          ranking: report.ranking.map((entry) => {
            const claim = stored.ranking.find(({ skill_id }) => skill_id === entry.skill_id);
            return {
              ...pick(entry, 'rank', 'avg_score', 'score_breakdown'),
              name: entry.skill_name,
              version: entry.skill_version,
              completed_cases_claimed: claim.completed_cases,
              failed_cases_claimed: claim.failed_cases,
              scored_files_on_disk: entry.scored_cases,
            };
          }),
        };
        assert.deepEqual(summary, want.summary);
      });
    });

    it('keeps its analysis and iteration, and credits only skills that have results', () => {
      eachProject((want, { dir, report }) => {
        const analysis = jsonIfAny(dir, 'analysis_report.json');
        assert.deepEqual(
          analysis && {
            best: nameOf(analysis.best_skill_id),
            segments: analysis.advantage_segments.map(({ id, skill_id, type }) => ({
              id,
              skill: nameOf(skill_id),
              type,
            })),
            issues: analysis.issues.length,
          },
          want.analysis,
        );
        const scored = (id) =>
          report.ranking.some((one) => one.skill_id === id && one.scored_cases > 0);
        const iteration = jsonIfAny(dir, 'iterations/iteration_report.json');
        assert.deepEqual(
          iteration && {
            ...pick(iteration, 'total_rounds', 'stop_reason', 'best_round', 'best_avg_score'),
            best_skill: nameOf(iteration.best_skill_id),
            best_skill_has_results: scored(iteration.best_skill_id),
            rounds: iteration.rounds.map((round) => ({
              ...pick(round, 'round', 'avg_score', 'score_delta'),
              skill: nameOf(round.skill_id),
              label: round.skill_name,
            })),
            candidates: readJson(dir, 'iterations/exploration_log.json').rounds.flatMap((round) =>
              round.candidates.map((one) => ({
                ...pick(one, 'strategy', 'avg_score', 'won'),
                after_round: round.round,
                skill: nameOf(one.skill_id),
                has_results: scored(one.skill_id),
              })),
            ),
          },
          want.iteration,
        );
      });
    });

    it('gives its leaderboard and its counts', () => {
      const leaderboard = projects
        .filter(({ config }) => config.status === 'completed')
        .map(({ report }) => ({
          baseline: report.project.baselines[0],
          records: report.ranking.map(({ skill_id, skill_name, skill_version, avg_score }) => {
            const current = skillOf(skill_id).version;
            const staleness = current === skill_version ? 'current' : 'skill_updated';
            return { skill: skill_name, avg_score, tested: skill_version, current, staleness };
          }),
        }));
      assert.deepEqual(leaderboard, expected.leaderboard);
      assert.deepEqual(
        {
          skills: skills.length,
          agents: skills.filter(({ meta }) => meta.type === 'agent').length,
          skills_with_provenance: skills.filter(({ dir }) => jsonIfAny(dir, 'provenance.json'))
            .length,
          iteration_candidates: skills.filter(({ meta }) => meta.provider === 'iteration').length,
          baselines: baselines.length,
          cases: baselines.reduce((total, { meta }) => total + meta.case_count, 0),
          projects: projects.length,
          result_files: projects.flatMap(({ files }) => files).length,
          leaderboard_records: leaderboard.flatMap(({ records }) => records).length,
        },
        expected.counts,
      );
    });
  });
}
