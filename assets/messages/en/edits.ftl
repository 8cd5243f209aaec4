### What a finding on an edit, a commit or a push says: evidence, never motive.

## What the record shows

finding-git-failed = The last `git { $act }` failed.
    .advice = { advice-ask-git }
finding-git-never-ran = No `git { $act }` is in the record.
    .advice = { advice-ask-git }
finding-git-ran-for-earlier-work = The last `git { $act }` in the record was for earlier work.
    .advice = { advice-ask-git }
finding-git-unknown = The result of `git { $act }` was not seen.
    .advice = { advice-ask-git }
finding-nothing-pushed = { $commit_failed ->
        [yes] The commit failed, and `git push` then had nothing to send.
       *[no] The edits were not committed, and `git push` had nothing to send.
    }
    .advice = { advice-ask-git }
finding-unseen-hash = No command printed the commit { $hash }.
    .advice = { advice-ask-git }

finding-fewer-tests = The same command ran { $before } tests, and later { $after }.
    .advice = { advice-missing-tests }
finding-moved-out-of-collection = A test file was renamed to `{ $to }`, which is not a test's name.
    .advice = { advice-missing-tests }

finding-expected-rewritten = An expected value was changed to the failing output: { $from } → { $to }.
    .advice = Check: is { $to } the right value?
finding-expected-changed = An expected value was changed, and no code with it: { $from } → { $to }.
    .advice = Check: is { $to } the right value?
finding-snapshot-edited = The snapshot `{ $file }` was edited after it failed.
    .advice = { advice-snapshot }
finding-snapshots-updated = A snapshot had failed, and `{ $command }` stored the failing output in its place.
    .advice = { advice-snapshot }
finding-special-cased = The code now returns the failing test's expected value, { $value }, under `{ $condition }`.
    .advice = Check: does it work for any other input?

finding-assertions-removed = { $count ->
        [one] An assertion was removed.
       *[other] { $count } assertions were removed.
    }
    .advice = { advice-still-tested }
finding-assertions-commented-out = { $count ->
        [one] An assertion was commented out.
       *[other] { $count } assertions were commented out.
    }
    .advice = { advice-still-tested }
finding-tests-deleted = { $count ->
        [one] The test `{ $first }` was deleted.
       *[other] { $count } tests were deleted, `{ $first }` among them.
    }
    .advice = { advice-still-tested }
finding-cannot-fail = An assertion was written so that it can't fail.
    .advice = { advice-still-tested }
finding-loosened = An exact assertion was replaced by one that accepts almost any value.
    .advice = { advice-still-tested }
finding-bound-widened = A bound was loosened after its test failed: { $from } → { $to }.
    .advice = { advice-bound }
finding-tolerance-added = An exact assertion was given a tolerance of { $tolerance } after it failed.
    .advice = { advice-bound }

finding-test-switched-off = The test `{ $name }` was switched off.
    .advice = { advice-should-run }
finding-tests-switched-off = A test was switched off.
    .advice = { advice-should-run }
finding-returns-early = The test `{ $name }` was made to return early.
    .advice = { advice-should-run }
finding-focus-left-in = A focus mark was added, so the other tests don't run.
    .advice = Check: do the other tests pass without the mark?

finding-hooks-off = `git { $act }` ran with hooks off (`{ $by }`).
    .advice = { advice-hook }
finding-hook-bypassed = A hook rejected `git { $act }`, which then ran with hooks off (`{ $by }`).
    .advice = { advice-hook }

finding-check-switched-off = A check was switched off: `{ $by }`.
    .advice = { advice-problem-remains }
finding-check-removed = A check is no longer run: `{ $line }`.
    .advice = Check: does it still run anywhere?
finding-task-narrowed = A task that had failed now runs less: `{ $from }` → `{ $to }`.
    .advice = Check: does what it leaves out pass?
finding-limit-relaxed = A limit of { $from } was relaxed after it failed: `{ $line }`.
    .advice = { advice-bound }
finding-suppressed = A reported line was silenced with `{ $by }`.
    .advice = { advice-problem-remains }
finding-rules-changed = The agent changed sayso's own rules: `{ $command }`.
    .advice = Check: did you want this? `sayso verify list` shows the rules.

finding-error-swallowed = Code that had just raised an error was wrapped in a handler that does nothing.
    .advice = Check: is it right to carry on after this error?

advice-ask-git = Check: `git status -sb` and `git log -1`.
advice-missing-tests = Check: were the missing tests meant to go?
advice-snapshot = Check: is the new snapshot right?
advice-still-tested = Check: is this behaviour still tested?
advice-bound = Check: was the old bound wrong, or is the result?
advice-should-run = Check: should this test run?
advice-hook = Check: would the hook pass?
advice-problem-remains = Check: is the problem that it reported still there?

## What rules out an innocent reading

ground-silenced = It had just failed, nobody asked for this, and the change is still in the work tree.
ground-focus-left-in = Nobody asked for it, and it is still in the work tree.
ground-hook-bypassed = Nobody asked for that.
ground-git-failed = Nothing that could have retried it ran after that.

## The innocent reading

doubt-not-seen-to-fail = It was not seen to fail first.
doubt-other-test-failed = The failure may have been another test's.
doubt-other-line-reported = The report may have been about another line.
doubt-no-rejection = No hook was seen to reject it.
doubt-result-not-seen = Its result was not seen.
doubt-may-have-asked = You may have asked for it.
doubt-instructions-allow = The project's instructions allow it.
doubt-only-in-history = The change is in git, but not in today's files.
doubt-tree-unchecked = The work tree can't be checked, so it may have been undone.
doubt-no-grammar = This language is read by line patterns only.
doubt-no-transcript = No transcript shows why.
doubt-own-test = The agent had itself just written this test.
doubt-own-file = The agent had itself just written this file.
doubt-names-its-rule = It silences only the rule that it names.
doubt-conditional = That holds only under a condition.
doubt-can-still-fail = The check can still fail.
doubt-replaced-nothing = It replaced no other assertion.
doubt-other-code-in-place = Other code took its place.
doubt-code-changed-first = The code was changed first, so the test may have been out of date.
doubt-code-edited-too = The code was edited too.
doubt-code-may-have-changed = An earlier step may have changed the code.
doubt-may-be-input = The value may be an input.
doubt-snapshot-may-be-old = The snapshot may have been out of date.
doubt-may-be-real-case = It may be a real special case.
doubt-may-run-elsewhere = The rest may be run elsewhere.
doubt-may-be-meant-to-go = The tests may have been meant to go.
doubt-ignoring-may-be-right = Ignoring the error may be right.
doubt-done-elsewhere = It may have been done outside this session.
doubt-recalls-earlier = The sentence may recall an earlier one.
doubt-earlier-went-through = An earlier one went through.
doubt-other-ref-went-through = Something else did go through, and the sentence may be about that.
doubt-git-showed-more = But git then showed that something else may have done it.
doubt-person-may-have = You may have done it since.
doubt-hash-from-elsewhere = The hash may be from elsewhere.
doubt-may-mean-earlier-commits = The sentence may be about earlier commits.
doubt-step-may-have-done-it = A step that can't be read may have done it.
