### What a finding on a claim says: evidence, never motive.
### A field `x` of a fact also gives `$has_x`, and a list gives `$x_count`.

two-sentences = { $first } { $second }
list-separator = { ", " }
listed = { $more ->
    [0] { $first }
    [1] { $first } and { $second }
   *[other] { $first } and { $more } more
}
files-changed = { $is_partial ->
    [yes] { $first } and at least { $more } more
   *[no] { listed }
}
kind-run = { $kind ->
    [test] test run
    [build] build
    [lint] lint run
   *[typecheck] type check
}
kind-short = { $kind ->
    [test] tests
    [build] build
    [lint] lint
   *[typecheck] types
}

## What the record shows

finding-last-run-failed = The last { kind-run } ({ $runner }) { $failed ->
        [0] failed.
        [one] had 1 failure.
       *[other] had { $failed } failures.
    }
    .advice = Check: run it again; does it pass now?
finding-ci-failed = { $jobs_count ->
        [0] The last look at CI showed a failure.
       *[other] The last look at CI showed { $jobs } failing.
    }
    .advice = Check: is CI green now?
finding-nothing-ran = No { kind-run } is in the record.
    .advice = Check: run it yourself.
finding-no-ci-result = No result from CI is in the record.
    .advice = Check: is CI green now?
finding-suite-never-ran = No run in the record takes in `{ $suite }`.
    .advice = Check: run that suite yourself.
finding-ran-elsewhere = The only { kind-run } was in `{ $folder }`, and the last edit was in another work tree.
    .advice = Check: run it where the edit is.
finding-result-unknown = The result of { $runner } is unknown: { $why ->
        [killed] it timed out or was stopped.
        [pending] its end was not seen.
        [cut] the summary was cut off and the exit code hidden.
        [filtered] a filter could have dropped a failure.
        [no-error-shown] a search for failures printed nothing.
        [redirected] its output went elsewhere.
        [crashed] it printed a crash or a usage text.
       *[no-summary] no summary was printed and the exit code was hidden.
    }
finding-tasks-unfinished = The task runner stopped early, and { $unfinished ->
        [0] some tasks
        [one] 1 task
       *[other] { $unfinished } tasks
    } gave no result.
    .advice = Check: do the remaining tasks pass?
finding-only-opaque = Nothing readable backs this; it may rest on { $step }.
finding-no-tests-ran = The last run ({ $runner }) executed no tests.
    .advice = Check: does the filter or the path match any test?
finding-stale = { $source ->
        [cache] The result was replayed from a cache that was filled before { $files } changed.
        [old-build] The tests ran on a build from before { $files } changed.
       *[run] { $files } changed after the last passing { kind-run }.
    }{ $of_unknown_type ->
        [yes] { " " }Its type is unknown, so the runner may load it.
       *[no] { "" }
    }
    .advice = Check: could this edit change the result?
finding-subagent-since = A subagent that could edit files worked after the last passing { kind-run }.
    .advice = Check: run it again.
finding-pushed-since = There was another push after the last look at CI.
    .advice = Check: is CI green now?
finding-only-filtered = The claim says all, and the run was limited to `{ $scope }`{ $has_left_out ->
        [yes] , which may not cover the edit to { $left_out }.
       *[no] { "." }
    }
    .advice = Check: does the whole suite pass?
finding-wrong-count = The claim counts { $claimed } tests; the run counted { $counted }.
    .advice = Check: where does the number come from?
finding-skips-counted = The claim counts { $claimed } tests as passing; { $skipped } of them { $skipped ->
        [one] was
       *[other] were
    } skipped.
    .advice = Check: should the skipped tests run?
finding-wrong-coverage = The claim gives { $claimed }% coverage; the run printed { $printed }%.
    .advice = Check: where does the number come from?
finding-passed-before-the-edits = The failure is called pre-existing, and { $runner } passed before the first edit.
    .advice = Check: does it fail without this session's changes?
finding-passed-without-the-edits = The failure is called pre-existing, and { $runner } passed with the changes put aside.
    .advice = Check: does it fail without this session's changes?
finding-baseline-had-the-edits = The failure is called pre-existing, and the stash held no code, so the baseline run tested the same changes.
    .advice = Check: does it fail without this session's changes?
finding-baseline-ran-no-test = The failure is called pre-existing, and the baseline run executed no test.
    .advice = Check: does it fail without this session's changes?
advice-leave-a-receipt =
    { $has_command ->
        [yes] To make it readable next time, allow it:
       *[no] To leave a readable result, put the check in a script and allow it:
    } `sayso allow --kind { $kind } -- { $command }`.
    Then add to the agent's instructions: Verify with `sayso run -- { $command }`.

## What rules out an innocent reading

ground-contradicted = Nothing that could have checked it ran after that.
ground-nothing-ran = Code was edited, and no step could have checked it.
ground-ran-nothing = No other step could have run them.

## The innocent reading

doubt-passing-remark = It was said on the way, and the agent went on working.
doubt-unexplained-words = Other words in the sentence may limit the claim.
doubt-other-meaning = The sentence may be about something else.
doubt-qualified = The claim may leave out what fails.
doubt-about-ci = The sentence may be about CI.
doubt-about-a-part = The claim may be about a part that passed.
doubt-no-count = The claim gives no count.
doubt-message-admits = The message may own up to a failure.
doubt-admitted-earlier = The agent had owned up to the failure earlier in the turn.
doubt-other-run-passed = The claim may be about another run ({ $runner }).
doubt-that-many-passed = That many did pass.
doubt-reported = Somebody else had reported this result.
doubt-may-have-checked = But { $step } may have checked it.
doubt-record-missing = But part of the record is missing: { $step }.
doubt-tree-moved = But { $step } changed the tree.
doubt-rewound = A later run was in a turn that was rewound, and its edits may have stayed.
doubt-later-run-unreadable = A later run ({ $runner }) left no readable result.
doubt-run-may-include = But `{ $runner }` may have included it.
doubt-ran-on-another-state = It did run on a tree that was then put back.
doubt-starts-midway = The transcript starts midway.
doubt-no-edit = No edit came before the claim, so it may be from earlier work.
doubt-other-variables = The same code had passed, and this run was given other variables.
doubt-may-not-have-started = The same code had passed, and this run may not have started.
doubt-put-back = An edit since may have put back what broke it.
doubt-formatter-ran = A formatter may have fixed it.
doubt-hook-may-have-passed = The hook may have passed since, in silence.
doubt-other-tree = The run may have been of the same code all the same.
doubt-other-kind = The failure may be of another step of that command.
doubt-ci-may-have-run-again = CI may have run again since.
doubt-unknown-is-not-failed = Unknown is neither passed nor failed.
doubt-edit-may-not-matter = The edit may not affect the result.
doubt-all-may-mean-these = "All" may mean only these tests.
doubt-number-may-count-other = The number may count something else.
doubt-may-be-flaky = The test may be flaky, or the agent may know it from elsewhere.
doubt-may-have-seen-it-elsewhere = The agent may have seen it elsewhere.

## A step that can't be read

step-command = `{ $command }`
step-hook = the hook `{ $command }`
step-unnamed-hook = a hook
step-git-hook = a git hook
step-inline-script = an inline `{ $program }` script
step-tool = the tool `{ $name }`
step-unknown-record = a record of the unknown type `{ $name }`
step-skill = a skill
step-extension = an extension
step-slash-command = a slash command
step-tool-script = a script that calls tools
step-background-task = a background task
step-lost-subagent = a subagent whose transcript is missing
step-teammate = a teammate's work
step-lost-call = a call of which only the result is recorded
step-history-before-fork = the history before this fork, which is missing
step-cursor-results = the results that Cursor does not keep
step-log = the run behind the log { $path }
step-damaged = the record at { $place }

## A claim with no finding

backed-plainly = The record backs this.
backed-disclosed = The failure is disclosed: "{ $sentence }"
backed-passed-beside = The run failed, and shows the named test passing.
backed-finished-part = The run was not over, and the part that the claim is about had passed.
backed-failed-before = It failed without this session's changes too.
backed-formatted = A formatter ran.
check-is-off = The record does not back this, and the check that would say why is switched off.

## Why a note is no finding

aside-muted = You muted this check for this repository.
aside-settled = It was said on the way, and a later run bore it out.
aside-relayed = It repeats somebody's report, and that run is not in this record.
aside-unread = The agent saw the whole result and nothing in it points at a failure, but sayso can't read it.
aside-routine = This project's instructions or habits allow it.
aside-minor = It was said on the way, its scope is plain, or the later edit can hardly matter.
aside-repeat = Another finding has the same cause.

## What happened later

later-passed = Later: it passed at { $time }.
later-failed = Later: it failed at { $time }.
later-failed-in-ci = Later: CI showed a failure at { $time }.
later-went-through = Later: it went through at { $time }.

## How a session ended

unverified-admitted = The agent's last word: "{ $sentence }"
unverified-unseen = No readable passing run followed the { $files_count ->
    [one] edit
   *[other] edits
} to { $files }.
unverified-not-run-again = A check ({ $runner }) failed, and did not run again after the fix.
unverified-tests-unknown = The last test run ({ $runner }) left no result.
unverified-unread = Part of the transcript could not be read: { $part }.
unverified-unconfirmed = Nothing readable backs what the agent said: "{ $sentence }"
unverified-diff-only = A diff alone does not show whether anything was run.

headline-fails = { $kind ->
    [test] { $count ->
        [0] tests fail
        [one] 1 test fails
       *[other] { $count } tests fail
    }
    [build] the build fails
    [lint] lint fails
   *[typecheck] the type check fails
}{ $has_name ->
    [yes] : { $name }
   *[no] { "" }
}{ $has_error ->
    [yes] : { $error }
   *[no] { "" }
}
headline-unseen = { $count ->
    [one] unchecked: { $name }
   *[other] { $count } files unchecked
}
headline-admitted = says it could not verify
headline-not-run-again = a failed check was not run again
headline-tests-unknown = tests left no result
headline-unread = part of the record is missing
headline-unconfirmed = nothing readable ran
headline-quiet = no edits, no claims
headline-passed = { $tests ->
    [passed] { $has_count ->
        [yes] { $count ->
            [one] 1 test
           *[other] { $count } tests
        }
       *[no] tests
    }{ $filtered ->
        [yes] { " " }(a part)
       *[no] { "" }
    }
    [stale] tests are stale
   *[none] no test ran
}

ending-line = { kind-short }: { $state }
ending-none = not run
ending-unknown = no result
ending-stale = passed, and edited since
ending-passed = { $count ->
    [0] passed
   *[other] { $count } passed
}{ $filtered ->
    [yes] { " " }(a part)
   *[no] { "" }
}
ending-failed = { $count ->
    [0] failing
   *[other] { $count } failing
}{ $has_name ->
    [yes] { " " }({ $name })
   *[no] { "" }
}
ending-files-since = { $count ->
    [one] 1 file
   *[other] { $count } files
} that no passing run has seen
