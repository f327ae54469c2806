import path from 'node:path';
import ts from 'typescript';
import { ROOT } from './fingerprints.mjs';

function formatDiagnostics(diagnostics) {
  return ts.formatDiagnostics(diagnostics, {
    getCanonicalFileName: (name) => name,
    getCurrentDirectory: () => ROOT,
    getNewLine: () => '\n',
  });
}

export function throwIfAny(diagnostics) {
  if (diagnostics.length > 0) throw new Error(formatDiagnostics(diagnostics));
}

/** What `tsc --project config` would load. */
export function programOf(config, overrides) {
  const { fileNames, options, errors } = ts.getParsedCommandLineOfConfigFile(
    path.join(ROOT, config),
    overrides,
    { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (diagnostic) => throwIfAny([diagnostic]) },
  );
  throwIfAny(errors);
  return ts.createProgram(fileNames, options);
}
