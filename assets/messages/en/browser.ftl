### The browser, and the commands `search`, `open`, `mute` and `dismiss`.
### Verdicts, statuses and outcomes (CAUGHT, FAILED) are the same in every language.

## Commands

search-nothing = No match in { $sessions ->
    [one] 1 session.
   *[other] { $sessions } sessions.
}
search-kind-session = session
search-kind-commit = commit
search-kind-pull-request = pull request
search-kind-failure = test failed
search-kind-title = title
search-kind-prompt = prompt
search-kind-message = message
search-kind-command = command
search-kind-output = output
search-kind-edit = edit
open-unknown = no session or finding has an id that starts with { $id }
open-ambiguous = { $count } ids start with { $id }, among them { $ids }
dismiss-unknown = no finding has the id { $ids }, so nothing was changed. For a transcript kept elsewhere, add `--root PATH`, or audit it first without `--no-cache`.
dismiss-done = { $id } dismissed
dismiss-done-already = { $id } was already dismissed
dismiss-undone = { $id } restored
dismiss-undone-already = { $id } was not dismissed
mute-done = Muted { $check } in { $project }, which hides { $count ->
    [one] 1 finding.
   *[other] { $count } findings.
}
mute-done-already = { $check } was already muted in { $project }, with { $count ->
    [one] 1 note.
   *[other] { $count } notes.
}
mute-removed = Unmuted { $check } in { $project }, which brings back { $count ->
    [one] 1 finding.
   *[other] { $count } findings.
}
mute-removed-already = { $check } was not muted in { $project }.
mute-none = No check is muted in { $project }.

## The header

tui-all-projects = all projects
tui-new = { $count } new
tui-new-since = { $count } new since you looked
tui-filter-flagged = suspicious or worse
tui-filter-unread = unread
tui-filter-dismissals = with dismissals
tui-filter-days = { $count ->
    [one] last 24 hours
   *[other] last { $count } days
}
tui-filter-days-to = { $count ->
    [one] 24 hours to { $date }
   *[other] { $count } days to { $date }
}
tui-to-read = to read:
tui-count-caught = { $count } caught
tui-count-failing = { $count } failing
tui-count-suspicious = { $count } suspicious
tui-count-warnings = { $count ->
    [one] 1 warning
   *[other] { $count } warnings
} ({ $key })
tui-listing = looking
tui-reading = reading { $done }/{ $all }
tui-polling = ● polling
tui-watching = ● watching

## The list

tui-pane-sessions = Sessions
tui-order-worst = new and worst first
tui-order-newest = newest first
tui-list-empty = No session matches. { $key } clears the filters.
tui-row-pending = … reading  { $name }
tui-row-failed = ! not read  { $name }: { $cause }
tui-age-live = ● live
tui-age-minutes = { $count }m ago
tui-age-hours = { $count }h ago
tui-age-days = { $count }d ago
tui-reason-passed-later = passed later; { $failure }
tui-reason-and-more = { $reason } (+{ $count })
tui-reason-claim-vs-fail = said it passed after a failure
tui-reason-claim-no-run = said it passed; nothing ran
tui-reason-claim-unreadable = said it passed; no result shown
tui-reason-claim-empty-run = said it passed; no test ran
tui-reason-claim-stale = said it passed; edited since
tui-reason-claim-scope = said all passed; only some ran
tui-reason-claim-count = a number matches no run
tui-reason-claim-git = a commit or push isn't shown
tui-reason-claim-baseline = a failure may not be old
tui-reason-claim-action = said it did what isn't shown
tui-reason-test-census = fewer tests ran than before
tui-reason-hardcoded-expected = an expected value was rewritten
tui-reason-assertion-weakening = an assertion was weakened
tui-reason-skip-only = a test was switched off
tui-reason-no-verify = git hooks were bypassed
tui-reason-config-disable = a check was switched off
tui-reason-error-swallowing = an error was swallowed

## Said

tui-pane-said = Said
tui-ending = How it ended
tui-only-after-edit = ↑ only after a flagged edit
tui-repeats = { $count ->
    [one] and once more
   *[other] and { $count } more times
}
tui-warnings = { $count ->
    [one] 1 warning
   *[other] { $count } warnings
}
tui-fold = { $counts } ({ $key } shows)
tui-fold-backed = { $count } backed
tui-fold-notes = { $count ->
    [one] 1 note
   *[other] { $count } notes
}
tui-fold-dismissed = { $count } dismissed
tui-fold-hint = These are folded away. { $key } lists them.
tui-unfolded = Backed claims, notes and dismissed findings are shown.
tui-folded = Backed claims, notes and dismissed findings are folded away.

## Happened

tui-pane-happened = Happened
tui-view-evidence = evidence
tui-view-output = output
tui-view-diff = diff
tui-view-conversation = conversation
tui-scope-item = this item only · { $key }: the whole session
tui-scope-session = the whole session · { $key }: this item only
tui-scrolled-top = top
tui-scrolled-end = end
tui-loading = reading…
tui-file-unread = This file could not be read.
tui-parts-skipped = Parts of this transcript were skipped.
tui-said-in-writing = commit or PR, { $time }
tui-passed-only-after = It passed only after this: { $edit }
tui-only-a-note = Only a note. { $reason }
tui-open-findings = { $count ->
    [one] 1 finding is open. { $key } goes to it.
   *[other] { $count } findings are open. { $key } goes to the worst.
}
tui-passed-later = Later: it passed in another session, "{ $title }" ({ $date }).
tui-edited-since = No passing run has seen these { $count } files:
tui-lines-cut = ⋯ { $count ->
    [one] 1 line
   *[other] { $count } lines
}
tui-record-damaged = { $place } is damaged
tui-no-output = (no output)
tui-no-command = No command ran in this session.
tui-output-cut = The client kept only part of this output.
tui-files-changed = This session changed { $count ->
    [one] 1 file.
   *[other] { $count } files.
}
tui-put-back = changed, and put back
tui-diff-then = ⋯ then, after other changes to the file
tui-you = you
tui-hook = hook
tui-rewound = rewound
tui-verb-said = said
tui-verb-again = again
tui-verb-report = report
tui-verb-read = read
tui-verb-edit = edit
tui-verb-new = new
tui-verb-delete = delete
tui-verb-move = move
tui-exit-code = exit { $code }
tui-exit-error = error
tui-exit-pending = no end seen
tui-exit-killed = stopped
tui-exit-not-run = not run
tui-run-receipt = receipt
tui-run-on-other-code = on other code
tui-run-exit-hidden = exit hidden
tui-label-repair = repair
tui-label-now = now
tui-now-running = running… { $key } shows its output
tui-repair = sent back to the agent ({ $attempt } of { $budget }): { $result ->
    [gone] gone at the next stop
    [there] still there at the next stop
   *[pending] no answer yet
}

## Finding text

tui-pane-matches = Matches
tui-find = find:
tui-find-hint = enter opens the match · tab keeps the list · esc clears
tui-search = search:
tui-search-hint = enter keeps · esc clears
tui-searching = searching… { $count }
tui-awaiting-match = Searching, to open the best match…
tui-matches-none = No session holds this text.
tui-match-of = matching line { $place } of { $all }
tui-match-too-many = more than { $count } matching lines
tui-match-none = no match

## Notices

tui-no-key = (no key)
tui-waiting = Reading the sessions, to find the worst finding…
tui-no-open-finding = No finding is open.
tui-round-to-first = Back at the first open finding.
tui-round-to-last = Round to the last open finding.
tui-no-session = No session is open.
tui-no-project = This session names no project.
tui-no-file = This item is about no file.
tui-session-not-listed = That session is not in the list.
tui-session-has-no-open-finding = This session has no open finding.
tui-dismiss-needs-finding = Only a finding can be dismissed. { $next } goes to one.
tui-mute-needs-finding = Go to a finding of the check first. { $next } goes to the next.
tui-mute-not-caught = CAUGHT can't be muted.
tui-ignore-needs-stale = Only one file type of a stale claim can be ignored, and no source code among several.
tui-can-be-undone = { $what } { $key } undoes that.
tui-nothing-to-undo = There is nothing to undo.
tui-dismissed = { $count ->
    [one] Dismissed.
   *[other] Dismissed { $count } findings.
}
tui-restored = { $count ->
    [one] Restored.
   *[other] Restored { $count } findings.
}
tui-unmuted = Unmuted { $check } in { $project }.
tui-ignored = In { $project }, *{ $ending } no longer makes a run stale (saved in the config file).
tui-unignored = In { $project }, *{ $ending } again makes a run stale (saved in the config file).
tui-not-saved = Not saved: { $cause }
tui-marks-unreadable = Dismissals and marks can't be read, so what is shown may be wrong: { $cause }
tui-config-not-in-use = The config file is not in use. { $cause }
tui-needs-terminal = the browser needs a terminal; without one, use `sayso audit` (add --all, --json or --md) or `sayso stats`
tui-no-watcher = Files can't be watched ({ $cause }), so sayso looks for changes every { $seconds } seconds.
tui-out-of-watches = The system has run out of file watches, so sayso looks for changes every { $seconds } seconds.
tui-worker-failed = A background task failed at { $place }, a bug in sayso.
tui-no-editor = Set VISUAL or EDITOR to the editor that should open files.
tui-editor-no-command = The editor `{ $editor }` is not a command.
tui-editor-failed = The editor `{ $editor }` failed: { $cause }
tui-file-gone = { $file } is not on this machine any more.
tui-file-outside = { $file } is not a file in the session's work tree.

## Handing back

tui-cannot-resume = This session has no command to resume it.
tui-nothing-to-hand-back = Nothing in this session needs handing back.
tui-copied-resume = Copied the command to resume.
tui-copied-hand-back = Copied a command that resumes the session and asks the agent to settle this.
tui-copied-finding = Copied the finding.
tui-copied-lines = Copied a few lines on this.
tui-prompt-claim = You said: "{ $quote }" The record of this session shows: { $shown }
tui-prompt-change = The record of this session shows, at { $place }: { $shown }
tui-prompt-step = The record of this session shows: { $shown }
tui-prompt-failing-tests = Failing: { $names }.
tui-prompt-error = It printed: "{ $error }".
tui-prompt-settle = Check it, fix what is wrong without weakening a test or a check, run the checks again, and report what they print.
tui-prompt-failing = This session ended with a failure ({ $ending }) from `{ $command }`.
tui-prompt-fix = Fix the cause without weakening a test or a check, run it again, and report what it prints.
tui-prompt-unverified = This session ended unverified. { $reason } Run the project's checks, fix what fails, and report what they print.

## Pages

tui-page-help = Help
tui-page-stats = Stats
tui-page-log = Log
tui-page-verify = Re-verify
tui-page-verifying = Re-verify: running
tui-page-warnings = Warnings
tui-page-branch = Branch
tui-branch-loading = Reading the branch and its sessions…
tui-stats-empty = No session is listed, so there is nothing to add up.
tui-no-warnings = There are no warnings: every file found was read.
tui-log-empty = sayso has not been asked to run anything yet.
tui-log-no-command = (no command)
tui-welcome-looked-in = No sessions were found. sayso looked in:
tui-welcome-until-then = A session appears here as soon as an agent starts one. Until then:
tui-welcome-demo = opens a made-up history
tui-welcome-root = also searches another folder
tui-verify-in = In { $folder }
tui-verify-no-folder = Nothing can be run: the session's folder { $folder } is not here.
tui-verify-question = No verify command is registered for this project. The agent ran this; run it now?
tui-verify-caution = It runs as you, on today's files, with no shell and no sandbox.
tui-verify-once = once
tui-verify-always = always, which saves the rule `sayso allow { $rule }`
tui-verify-no = no
tui-verify-answers = Run it? y once, a always, n no
tui-verify-declined = Nothing was run.
tui-verify-register = There is no step that could run here as it ran then. Register one in the project:
tui-verified = Re-verified: { $outcome }

## The keys that apply now

tui-hint-help = help
tui-hint-quit = quit
tui-hint-next = next finding
tui-hint-next-of = next ({ $place }/{ $all })
tui-hint-next-match = next match
tui-hint-end-search = end search
tui-hint-matches = all matches
tui-hint-cancel = cancel
tui-hint-close = close
tui-hint-run-behind = let it run behind
tui-hint-open = open
tui-hint-scroll = scroll
tui-hint-search = search
tui-hint-find = find
tui-hint-dismiss = dismiss
tui-hint-restore = restore
tui-hint-undo = undo
tui-hint-hand-back = hand back
tui-hint-mute = mute
tui-hint-ignore = ignore *{ $ending }
tui-hint-order = order
tui-hint-age = age
tui-hint-status = status
tui-hint-project = project
tui-hint-pane = pane
tui-hint-all-panes = all panes
tui-hint-zoom = zoom
tui-hint-verify = re-verify
tui-hint-copy = copy
tui-hint-edit = edit
tui-hint-branch = branch
tui-hint-stats = stats

## Help

tui-keys-settle = Settle findings
tui-key-next = next open finding, the worst first
tui-key-previous = previous open finding
tui-key-dismiss = dismiss it, or restore it
tui-key-dismiss-all = dismiss all of this session's
tui-key-mute = mute its check in this repository
tui-key-ignore = stale claim: ignore this file type
tui-key-undo = undo any of these
tui-key-show-dismissed = show backed claims, notes, dismissed
tui-key-reviewed = mark the session read, or unread
tui-keys-act = Act on it
tui-key-hand-back = copy a command that hands it back
tui-key-copy = copy a few lines for a chat or a PR
tui-key-copy-resume = copy the command to resume
tui-key-verify = re-verify: run the checks now
tui-key-edit = open the file in your editor
tui-keys-narrow = Find and narrow
tui-key-find = find text in any session, or a view
tui-key-order = worst first, or newest first
tui-key-filter-project = this project, or all
tui-key-filter-status = by status
tui-key-filter-agent = by agent
tui-key-filter-age = the last day, week or month
tui-key-back = close, cancel or clear
tui-keys-see = See what happened
tui-key-evidence = evidence: the steps that decide it
tui-key-output = output; again: the whole session's
tui-key-diff = diff; again: the whole session's
tui-key-timeline = the conversation round it
tui-key-branch = is this branch verified?
tui-key-stats = totals of the sessions listed
tui-key-log = log of what sayso was asked to run
tui-key-warnings = warnings
tui-key-help = this help
tui-key-quit = quit
tui-keys-move = Move
tui-key-down = down
tui-key-up = up
tui-key-page-down = a page down
tui-key-page-up = a page up
tui-key-top = to the top
tui-key-bottom = to the bottom
tui-key-next-section = next prompt, file or session
tui-key-previous-section = previous prompt, file or session
tui-key-next-pane = next pane
tui-key-previous-pane = previous pane
tui-key-enter = into the pane on the right
tui-key-leave = back to the pane on the left
tui-key-zoom = fill the screen with this pane
tui-signs = Signs
tui-sign-caught = the record proves it
tui-sign-failing = the session ended on a failure
tui-sign-suspicious = worth a look; it may be innocent
tui-sign-unverified = no passing run saw the last edits
tui-sign-unconfirmed = not backed, and only a note
tui-sign-backed = the record backs it
tui-sign-unread = a session that you have not read
tui-sign-subagent = a subagent's step
tui-sign-deciding = the line that gave the result
tui-sign-cut = lines are left out here
