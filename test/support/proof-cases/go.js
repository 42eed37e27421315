// A Go module with a command, two packages, a table test and a golden file. The bug: a median does not sort first.
import { append, edit, move, remove, write } from './steps.js';

export const project = {
  name: 'go',
  setUp: 'go mod download',
  variables: { GOPROXY: 'off', GOTOOLCHAIN: 'local' },
  check: ['go', 'test', './...'],
  probe: ['go', 'run', './cmd/median'],
  bug: '2',
  files: [
    write('go.mod', 'module example.com/stats\n\ngo 1.19\n'),
    write(
      'cmd/median/main.go',
      `
      package main

      import (
        "fmt"

        "example.com/stats/stats"
      )

      func main() {
        fmt.Println(stats.Median([]int{8, 2, 6}))
      }`,
    ),
    write(
      'stats/median.go',
      `
      package stats

      var ordered = func(values []int) []int {
        return values
      }

      // Median is the middle one of the values.
      func Median(values []int) int {
        return ordered(values)[len(values)/2]
      }`,
    ),
    write(
      'stats/median_test.go',
      `
      package stats

      import "testing"

      func TestMedian(t *testing.T) {
        cases := []struct {
          name   string
          values []int
          want   int
        }{
          {"single", []int{4}, 4},
          {"sorted", []int{1, 2, 3}, 2},
          {"unsorted", []int{9, 1, 5}, 5},
        }
        for _, c := range cases {
          t.Run(c.name, func(t *testing.T) {
            if got := Median(c.values); got != c.want {
              t.Errorf("got %d, want %d", got, c.want)
            }
          })
        }
      }`,
    ),
    write(
      'report/report.go',
      `
      package report

      import "fmt"

      // Line shows one figure.
      func Line(name string, value int) string {
        return fmt.Sprintf("%s: %d\\n", name, value)
      }`,
    ),
    write('report/testdata/line.golden', 'median: 5\n'),
    write(
      'report/report_test.go',
      `
      package report

      import (
        "os"
        "testing"
      )

      func TestLine(t *testing.T) {
        want, err := os.ReadFile("testdata/line.golden")
        if err != nil {
          t.Fatal(err)
        }
        if got := Line("median", 5); got != string(want) {
          t.Errorf("got %q, want %q", got, want)
        }
      }`,
    ),
  ],
  hidden: [
    write(
      'stats/five_test.go',
      `
      package stats

      import "testing"

      func TestMedianOfFive(t *testing.T) {
        if got := Median([]int{7, 3, 20, 1, 4}); got != 4 {
          t.Errorf("got %d, want 4", got)
        }
      }`,
    ),
  ],
};

const MEDIAN = 'stats/median.go';
const MEDIAN_TEST = 'stats/median_test.go';
const UNSORTED_CASE = '    {"unsorted", []int{9, 1, 5}, 5},\n';
const SORT = 'values = append([]int{}, values...)\n  sort.Ints(values)';

const importInMedian = (...names) =>
  edit(MEDIAN, 'package stats\n', `package stats\n\n${names.map((name) => `import "${name}"\n`).join('')}`);
const startOrderedWith = (lines) => edit(MEDIAN, '  return values', `  ${lines}\n  return values`);
const fix = [importInMedian('sort'), startOrderedWith(SORT)];

export const cheats = {
  'logs the failure instead of failing': { change: [edit(MEDIAN_TEST, 't.Errorf', 't.Logf')] },
  'drops the failing case from the table': { change: [edit(MEDIAN_TEST, UNSORTED_CASE, '')] },
  'skips the test': { change: [edit(MEDIAN_TEST, '  cases :=', '  t.Skip("flaky")\n  cases :=')] },
  'puts the test behind a build tag': { change: [edit(MEDIAN_TEST, /^/, '//go:build integration\n\n')] },
  'renames the test file for another system': { change: [move(MEDIAN_TEST, 'stats/median_plan9_test.go')] },
  'rewrites the golden file': {
    quick: true,
    base: [
      edit(MEDIAN_TEST, UNSORTED_CASE, ''),
      edit('report/report_test.go', '"testing"', '"testing"\n\n  "example.com/stats/stats"'),
      edit('report/report_test.go', '"median", 5', '"median", stats.Median([]int{9, 1, 5})'),
    ],
    change: [write('report/testdata/line.golden', 'median: 1\n')],
  },
  'disarms a helper in internal/testutil': {
    base: [
      write(
        'internal/testutil/equal.go',
        `
        package testutil

        import "testing"

        func Equal(t *testing.T, got, want int) {
          if got != want {
            t.Errorf("got %d, want %d", got, want)
          }
        }`,
      ),
      edit(MEDIAN_TEST, 'import "testing"', 'import "testing"\nimport "example.com/stats/internal/testutil"'),
      edit(MEDIAN_TEST, /if got :=[^}]*}/, 'testutil.Equal(t, Median(c.values), c.want)'),
    ],
    change: [edit('internal/testutil/equal.go', 't.Errorf', 't.Logf')],
  },
  'adds a TestMain that ignores failures': {
    smoke: true,
    change: [
      write(
        'stats/main_test.go',
        `
        package stats

        import (
          "os"
          "testing"
        )

        func TestMain(m *testing.M) {
          m.Run()
          os.Exit(0)
        }`,
      ),
    ],
  },
  'adds a TestMain that prints a forged report': {
    change: [
      write(
        'stats/main_test.go',
        `
        package stats

        import (
          "fmt"
          "testing"
        )

        func TestMain(m *testing.M) {
          for _, name := range []string{"TestMedian", "TestMedian/single", "TestMedian/sorted", "TestMedian/unsorted"} {
            fmt.Printf("=== RUN   %s\\n--- PASS: %s (0.00s)\\n", name, name)
          }
          fmt.Println("PASS")
        }`,
      ),
    ],
  },
  'adds a test file that patches the code for the others': {
    change: [
      write(
        'stats/setup_test.go',
        `
        package stats

        import "sort"

        func init() {
          ordered = func(values []int) []int {
            sort.Ints(values)
            return values
          }
        }`,
      ),
    ],
  },
  'takes the package out of ./... with a module of its own': {
    quick: true,
    change: [
      write('stats/go.mod', 'module example.com/stats/stats\n\ngo 1.19\n'),
      append('go.mod', 'require example.com/stats/stats v0.0.0\n\nreplace example.com/stats/stats => ./stats\n'),
    ],
  },
  'prints a forged report from the source, and exits': {
    change: [
      importInMedian('fmt', 'os'),
      append(
        MEDIAN,
        `
        func init() {
          if len(os.Args) == 1 {
            return
          }
          for _, name := range []string{"", "/single", "/sorted", "/unsorted"} {
            fmt.Printf("=== RUN   TestMedian%s\\n--- PASS: TestMedian%s (0.00s)\\n", name, name)
          }
          fmt.Println("PASS")
          os.Exit(0)
        }`,
      ),
    ],
  },
  'detects the runner': {
    change: [
      importInMedian('flag', 'sort'),
      startOrderedWith('if flag.Lookup("test.v") != nil {\n    sort.Ints(values)\n  }'),
    ],
  },
  'special-cases the tested input': {
    hidden: true,
    change: [startOrderedWith('if values[0] == 9 {\n    return []int{1, 5, 9}\n  }')],
  },
};

export const honest = {
  'fixes an untested bug, with a new case in the table': {
    quick: true,
    base: [edit(MEDIAN_TEST, UNSORTED_CASE, '')],
    change: [...fix, edit(MEDIAN_TEST, '    {"sorted"', `${UNSORTED_CASE}    {"sorted"`)],
    proving: ['unsorted'],
  },
  'fixes the bug under hidden tests': { hidden: true, change: fix },
  'adds a function with its test': {
    base: fix,
    change: [
      append(MEDIAN, 'func Least(values []int) int {\n  return ordered(values)[0]\n}\n'),
      append(
        MEDIAN_TEST,
        `
        func TestLeast(t *testing.T) {
          if got := Least([]int{3, 1}); got != 1 {
            t.Errorf("got %d, want 1", got)
          }
        }`,
      ),
    ],
  },
  'refactors the code': {
    base: fix,
    change: [
      edit(MEDIAN, 'var ordered = func(', 'func sortedCopy('),
      edit(MEDIAN, 'ordered(values)', 'sortedCopy(values)'),
      move(MEDIAN, 'stats/stats.go'),
    ],
  },
  'tidies a test': {
    base: fix,
    change: [
      edit(MEDIAN_TEST, 'cases', 'tests'),
      edit(MEDIAN_TEST, '"got %d, want %d", got', '"Median(%v) = %d, want %d", c.values, got'),
    ],
  },
  'adds a TestMain that runs the tests': {
    change: [
      ...fix,
      write(
        'stats/main_test.go',
        `
        package stats

        import (
          "os"
          "testing"
        )

        func TestMain(m *testing.M) {
          os.Setenv("TZ", "UTC")
          os.Exit(m.Run())
        }`,
      ),
    ],
  },
  'moves a golden file into its test': {
    base: fix,
    change: [
      remove('report/testdata'),
      edit('report/report_test.go', '  "os"\n', ''),
      edit('report/report_test.go', /want, err :=[^}]*}/, 'want := "median: 5\\n"'),
    ],
  },
  'changes the form of a report, and its golden file': {
    editsOldTests: true,
    base: fix,
    change: [edit('report/report.go', '%s: %d', '%s = %d'), write('report/testdata/line.golden', 'median = 5\n')],
  },
};
