import { posix } from 'node:path';
import { type Folder, folderOf, outermost } from './folder';
import { checkIn, hideFolders, type Project } from './project';

const POM = /^pom\.xml$/;
const GRADLE_SCRIPT = /^(settings|build)\.gradle(\.kts)?$/;

/** Gradle also has source sets such as `jvmTest`. */
const hasTests = (folder: Folder) => folder.matching(/(^|\/)src\/(test|\w+Test)\//).length > 0;

/** Each module builds into a folder of its own. */
function outputFolders(folder: Folder, manifest: RegExp, output: string) {
  const manifests = folder.files.filter((file) => manifest.test(posix.basename(file)) && !/(^|\/)src\//.test(file));
  return [...new Set(manifests.map((file) => posix.join(folderOf(file), output)))];
}

async function describeMaven(folder: Folder): Promise<Project> {
  const maven = [folder.has('mvnw') ? './mvnw' : 'mvn', '--batch-mode'];
  return {
    ecosystem: 'java',
    tool: 'Maven',
    folder,
    setUp: [
      ...(await hideFolders(folder, outputFolders(folder, POM, 'target'))),
      // A module that depends on another of the same build cannot be resolved yet. The test run fetches what is left.
      `${maven.join(' ')} --quiet --fail-never dependency:go-offline`,
    ],
    checks: hasTests(folder) ? [checkIn(folder, 'mvn test', [...maven, 'test'], '**/surefire-reports/TEST-*.xml')] : [],
  };
}

async function describeGradle(folder: Folder): Promise<Project> {
  // A daemon would outlive the check, and serve the next one.
  const gradle = [folder.has('gradlew') ? './gradlew' : 'gradle', '--no-daemon'];
  const outputs = ['.gradle', ...outputFolders(folder, GRADLE_SCRIPT, 'build')];
  const test = [...gradle, '--continue', 'test'];
  return {
    ecosystem: 'java',
    tool: 'Gradle',
    folder,
    setUp: [...(await hideFolders(folder, outputs)), `${gradle.join(' ')} --quiet dependencies`],
    checks: hasTests(folder) ? [checkIn(folder, 'gradle test', test, '**/build/test-results/**/TEST-*.xml')] : [],
  };
}

/** A folder that has both is built with Maven. */
export function detectJava(top: Folder) {
  const folders = outermost(top.foldersWith(new RegExp(`${POM.source}|${GRADLE_SCRIPT.source}`)));
  return Promise.all(folders.map((folder) => (folder.has('pom.xml') ? describeMaven(folder) : describeGradle(folder))));
}
