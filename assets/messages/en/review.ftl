### `sayso review`, as text, as a pull request comment and in the browser.

review-scope = { $range }: { $commits ->
    [one] 1 commit
   *[other] { $commits } commits
}{ $uncommitted ->
    [0] { "" }
   *[other] { " " }and uncommitted work
}, { $sessions ->
    [0] no session
    [one] 1 session
   *[other] { $sessions } sessions
}.

## Why the verdict is what it is

review-caught = { $count ->
    [one] The record proves 1 finding on this work.
   *[other] The record proves { $count } findings on this work.
}
review-suspicious = { $count ->
    [one] 1 finding on this work needs a look.
   *[other] { $count } findings on this work need a look.
}
review-failing = { $kind ->
    [test] Tests fail on the tip's code.
    [build] The build fails on the tip's code.
    [lint] The linter fails on the tip's code.
   *[typecheck] The type check fails on the tip's code.
}
review-failed-then-edited = { $kind ->
    [test] Tests failed, and have not passed since the edits that followed.
    [build] The build failed, and has not passed since the edits that followed.
    [lint] The linter failed, and has not passed since the edits that followed.
   *[typecheck] The type check failed, and has not passed since the edits that followed.
}
review-empty = There is nothing to review: no commit, and no uncommitted work.
review-no-code = No code changed, so there is nothing to test.
review-tested = The tests passed on the tip's code.
review-no-session = No session or receipt was found for this work, so nothing shows that it was tested.
review-no-run = No test run on this work was found.
review-filtered = Only some of the tests ran on the tip's code.
review-out-of-reach = The tests that passed can't have covered all the changed code.
review-unreadable = Tests were started on the tip's code, and left no result that could be read.
review-rewritten = The commits were rewritten after the tests ran, and this clone can't show that the code under them is the same.
review-unmatched = The tip's code can't be matched to the code that the tests ran on.
review-stale = Code changed after the last passing test run.
review-never-passed = No passing test run on this work was found, and code changed after the last run.

## Runs

review-kind-line = { $kind ->
    [test] Tests
    [build] Build
    [lint] Lint
   *[typecheck] Types
}: { $run }
review-run-on-tip = { $run }, on the tip's code.
review-run-at-commit = { $run }, at { $commit }.
review-run-before-commit = { $run }, before { $commit }.
review-run-on-uncommitted = { $run }, on uncommitted work.
review-run-receipt = { $run } under sayso
review-run-passed = { $command } passed{ $count ->
    [0] { "" }
    [one] { " " }(1 test)
   *[other] { " " }({ $count } tests)
}
review-run-filtered = { $command } passed { $count ->
    [0] (filtered)
    [one] (filtered to 1 test)
   *[other] (filtered to { $count } tests)
}
review-run-failed = { $command } failed{ $count ->
    [0] { "" }
    [one] { " " }(1 test)
   *[other] { " " }({ $count } tests)
}
review-run-failed-test = { $command } failed ({ $name }{ $others ->
    [0] { "" }
   *[other] { " " }and { $others } more
})
review-run-empty = { $command } ran no tests
review-run-unknown = { $command } left no readable result

## What the tests have not seen

review-unseen-edited = Edited after that test run: { $files }.
review-unseen-in-session = Changed after that test run, in a later commit: { $files }.
review-unseen-by-hand = Changed after that test run, outside any session: { $files }.
review-unseen-uncommitted = Changed after that test run, and not committed: { $files }.
review-unseen-from-base = Changed after that test run, by a rebase, a merge or an amend: { $files }.
review-unseen-unexplained = Changed in a way that the session does not show: { $files }.
review-unseen-left-out = Tested with an edit that is not in the tip: { $files }.
review-unseen-out-of-reach = Outside that test run's folder or language: { $files }.

review-settle = To settle it, run:
review-settle-at = To settle it, check out { $commit } and run:
review-press-to-verify = Press r to verify the tip now.

## Commits and findings

review-without-session = { $count ->
    [one] 1 commit has no session: { $commits }.
   *[other] { $count } commits have no session: { $commits }.
}
review-uncommitted = { $count ->
    [one] 1 uncommitted file
   *[other] { $count } uncommitted files
}
review-by-no-session = no session
review-merge = a merge
review-look-at = What to look at
review-open = See it: sayso open { $id }
review-from-diff = Seen in the diff alone. If it is meant: sayso dismiss { $id }
review-not-read = Not read: { $warning }
review-commits-heading = Commits and their sessions
review-more-findings = { $count ->
    [one] 1 more finding
   *[other] { $count } more findings
}
review-more-warnings = { $count ->
    [one] 1 more warning
   *[other] { $count } more warnings
}
review-more-commits = { $count ->
    [one] 1 earlier commit
   *[other] { $count } earlier commits
}
review-left-out = { $count } more, left out for length
review-comma = ,{ " " }
review-and-more = { $list }{ $more ->
    [0] { "" }
   *[other] { " " }and { $more } more
}
