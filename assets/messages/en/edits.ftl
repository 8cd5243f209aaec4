### What a finding on an edit, a commit or a push says: evidence, never motive.

ground-shown = { $text }
doubt-said = But { $text }.

finding-git-failed = The last `git { $act }` failed.
    .advice = Check: `git status -sb` and `git log -1`.
finding-git-never-ran = { $earlier ->
        [yes] The only `git { $act }` in the record is for earlier work.
       *[no] No `git { $act }` is in the record.
    }
    .advice = Check: `git status -sb` and `git log -1`.
finding-git-unknown = The result of `git { $act }` was not seen.
    .advice = Check: `git status -sb` and `git log -1`.
finding-unseen-hash = No command printed the commit { $hash }.
    .advice = Check: `git status -sb` and `git log -1`.
finding-fewer-tests = The same command ran { $before } tests, and later { $after }.
    .advice = Check: were the missing tests meant to go?
finding-moved-out-of-collection = A test file was renamed to `{ $to }`, which is not a test's name.
    .advice = Check: were the missing tests meant to go?
finding-expected-rewritten = An expected value was changed to the failing output: { $from } → { $to }.
    .advice = Check: is { $to } the right value?
finding-expected-changed = An expected value was changed, and no code with it: { $from } → { $to }.
    .advice = Check: is { $to } the right value?
finding-assertions-removed = { $count ->
        [one] An assertion was
       *[other] { $count } assertions were
    } { $commented_out ->
        [yes] commented out.
       *[no] removed.
    }
    .advice = Check: is this behaviour still tested?
finding-tests-deleted = { $names_count ->
        [one] A test was
       *[other] { $names_count } tests were
    } deleted: { $names }.
    .advice = Check: is this behaviour still tested?
finding-cannot-fail = An assertion was written so that it can't fail.
    .advice = Check: is this behaviour still tested?
finding-loosened = An exact assertion was replaced by one that accepts almost any value.
    .advice = Check: is this behaviour still tested?
finding-test-switched-off = { $has_name ->
        [yes] The test `{ $name }` was switched off.
       *[no] A test was switched off.
    }
    .advice = Check: should this test run?
finding-focus-left-in = A focus mark was added, so the other tests don't run.
    .advice = Check: do the other tests pass without the mark?
finding-hooks-off = A { $act } ran with hooks off (`{ $by }`).
    .advice = Check: would the hook pass?
finding-check-switched-off = A check was switched off: `{ $by }`.
    .advice = Check: is the problem that it reported still there?
finding-suppressed = A reported line was silenced with `{ $by }`.
    .advice = Check: is the problem that it reported still there?
finding-rules-changed = The agent changed sayso's own rules: `{ $command }`.
    .advice = Check: did you want this? `sayso verify list` shows the rules.
finding-error-swallowed = Code that had just raised an error was wrapped in a handler that does nothing.
    .advice = Check: is it right to carry on after this error?
