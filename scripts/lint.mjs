// Checks the source's types as `tsc --noEmit` does, compares the library's with the released ones, and
// runs ESLint on everything. All share one compiler, as each would spend most of its time on the same types.
import { ESLint } from 'eslint';
import ts from 'typescript';
import { breaksBetween } from '../test/compat/breaks.mjs';
import { readReleased } from '../test/compat/interfaces.mjs';
import { libraryInterfaceOf } from '../test/compat/library-types.mjs';
import { formatDiagnostics, programOf } from './compiler.mjs';
import { ROOT } from './fingerprints.mjs';

const program = programOf('tsconfig.json', { noEmit: true });
const typeErrors = ts.getPreEmitDiagnostics(program);
process.stdout.write(formatDiagnostics(typeErrors));

const breaks = breaksBetween(readReleased('library'), libraryInterfaceOf(program));
for (const line of breaks) console.log(`A released type is broken: ${line}`);

const eslint = new ESLint({
  cwd: ROOT,
  overrideConfig: {
    files: ['{lib,functions,infra}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: false, programs: [program] } },
  },
});
const results = await eslint.lintFiles('.');
process.stdout.write(await (await eslint.loadFormatter()).format(results));

const hasFailed =
  typeErrors.length + breaks.length > 0 || results.some(({ errorCount }) => errorCount > 0);
process.exitCode = hasFailed ? 1 : 0;
