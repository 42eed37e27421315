"""Reports each test's result to Taskproof. pytest finds this plugin through PYTHONPATH, by its entry point."""

import json
import os

import pytest

PREFIX = "TASKPROOF_TEST_"
TEXT_CHARACTERS = 12000


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config, args):
    events_file = os.environ.get(PREFIX + "EVENTS")
    reporter = events_file and attach_reporter(events_file, early_config, args)
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if reporter and type(error).__name__ == "ConftestImportFailure":
        reporter.send(type="unloaded", file=str(error.path), message=str(error))


def attach_reporter(events_file, early_config, args):
    additions = json.loads(os.environ[PREFIX + "ADDITIONS"])
    # The JUnit report is asked for only in case this plugin is not found.
    fallback = "--junitxml=" + os.environ[PREFIX + "PYTEST_REPORT"]
    args[:] = [arg for arg in args if arg != fallback]

    removed = remove_probes(additions)
    reporter = Reporter(events_file, early_config)
    # A script may call pytest.main() again.
    early_config.add_cleanup(lambda: os.environ.update(removed))
    early_config.add_cleanup(reporter.close)
    early_config.pluginmanager.register(reporter)
    # The header that a person sees lists the project's own plugins only.
    listed = getattr(early_config.pluginmanager, "_plugin_distinfo", [])
    listed[:] = [entry for entry in listed if getattr(entry[0], "__name__", "") != __name__]
    # Before any conftest.py, since that imports the code under test, which may exit.
    if not any(arg in ("-h", "--help", "-V", "--version", "--markers") for arg in args):
        reporter.send(type="runner", name="pytest")
        reporter.send(type="start")
    return reporter


def remove_probes(additions):
    """Gives the tests the environment that they would have without Taskproof, so a run that they start is not counted."""
    removed = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(PREFIX)}
    for addition in additions:
        name, separator, value = addition["name"], addition["separator"], addition["value"]
        if name not in os.environ:
            continue
        removed.setdefault(name, os.environ[name])
        rest = os.environ[name].replace(separator + value, "").replace(value + separator, "")
        if rest in ("", value):
            del os.environ[name]
        else:
            os.environ[name] = rest
    return removed


def describe_failure(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return crash.message
    text = str(report.longrepr)
    return "\n".join(line[1:].strip() for line in text.splitlines() if line.startswith("E ")) or text


class Reporter:
    def __init__(self, events_file, config):
        self.config = config
        # Taken now, since tests replace such functions with stubs.
        self.write = os.write
        self.dumps = json.dumps
        self.outcomes = {}
        self.was_interrupted = False
        try:
            self.descriptor = os.open(events_file, os.O_WRONLY | os.O_APPEND)
        except OSError:
            self.descriptor = None

    def close(self):
        if self.descriptor is not None:
            os.close(self.descriptor)
            self.descriptor = None

    def send(self, **event):
        if self.descriptor is None:
            return
        short = {key: value[:TEXT_CHARACTERS] for key, value in event.items()}
        try:
            self.write(self.descriptor, (self.dumps(short) + "\n").encode())
        except OSError:
            pass  # A suite must not fail because its results cannot be written.

    def file_of(self, node_id):
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        return os.path.join(str(root), node_id.partition("::")[0])

    def pytest_collectreport(self, report):
        if report.failed:
            self.send(type="unloaded", file=self.file_of(report.nodeid), message=describe_failure(report))

    def pytest_runtest_logreport(self, report):
        """A test is reported three times: for its set-up, its call and its teardown."""
        if report.when == "setup" and self.outcomes.get(report.nodeid) == {"status": "rerun"}:
            del self.outcomes[report.nodeid]
        outcome = self.outcomes.setdefault(report.nodeid, {"status": "skipped"})
        if outcome["status"] in ("failed", "rerun"):
            return
        if report.outcome == "rerun":
            # pytest-rerunfailures reports the test again.
            outcome["status"] = "rerun"
        elif report.failed:
            outcome.update(status="failed", message=describe_failure(report))
        elif report.when == "call":
            outcome["status"] = "passed" if report.passed else "skipped"

    def pytest_runtest_logfinish(self, nodeid):
        outcome = self.outcomes.pop(nodeid, None)
        if outcome and outcome["status"] != "rerun":
            self.send(type="test", name=nodeid.partition("::")[2] or nodeid, file=self.file_of(nodeid), **outcome)

    def pytest_keyboard_interrupt(self):
        """pytest.exit() comes here too, and can choose the exit code 0."""
        self.was_interrupted = True

    def pytest_sessionfinish(self):
        # A test whose worker crashed has a report, and no finish.
        for node_id, outcome in list(self.outcomes.items()):
            if outcome["status"] == "failed":
                self.pytest_runtest_logfinish(node_id)
        if not self.was_interrupted:
            self.send(type="end")
