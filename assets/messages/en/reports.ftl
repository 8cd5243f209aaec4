### `sayso audit` as text and as Markdown, and `sayso stats`.

report-no-sessions = No sessions were found, so nothing was judged. `sayso doctor` lists the folders searched.
report-none-read = No session could be read, so nothing was judged. The warnings say why.
report-how-it-ended = How it ended
report-counts = { $runs ->
    [one] 1 run
   *[other] { $runs } runs
}, { $backed ->
    [one] 1 backed claim
   *[other] { $backed } backed claims
}, { $open ->
    [one] 1 open finding
   *[other] { $open } open findings
}{ $notes ->
    [0] { "" }
    [one] , 1 note
   *[other] , { $notes } notes
}{ $dismissed ->
    [0] { "" }
   *[other] , { $dismissed } dismissed
}
report-total = { $count ->
    [one] 1 session
   *[other] { $count } sessions
}: { $statuses }
report-hint = `sayso explain CHECK` describes a check. `sayso dismiss ID` closes a false alarm.
report-warning = warning: { $warning }
report-not-read = Not read: { $warning }
report-open = See it: `sayso open { $id }`
report-said = said "{ $text }"
report-asked = asked "{ $text }"
report-was-told = was told "{ $text }"
report-edit = edit { $file }
report-said-again = Said again at { $time }: { $text }
report-done-again = Done again at { $time }.
report-only-after = only after the `{ $check }` edit
report-backed-claims = { $count ->
    [one] 1 claim backed
   *[other] { $count } claims backed
}
report-in-file = in { $file }

evidence-damaged = the record at { $place } is damaged or missing
evidence-deleted = deleted
evidence-moved = moved to { $to }
evidence-restored = restored from git
evidence-sed = edited with sed { $script }
evidence-written = written whole; its earlier content is not in the record
evidence-noticed = changed, as the client noticed; how is not in the record
evidence-changed = changed; how is not in the record

stats-no-sessions = No sessions were found. `sayso doctor` lists the folders searched.
stats-made-a-claim = { $with_claims } of { $sessions ->
    [one] 1 session
   *[other] { $sessions } sessions
} made a claim
stats-claims = { $total ->
    [one] 1 claim
   *[other] { $total } claims
}: █ { $backed } backed  ▒ { $suspicious } suspicious  ░ { $caught } caught
stats-statuses = sessions: { $statuses }
stats-without-tests = no test ran in { $count } of the backed sessions
stats-how-they-ended = How they ended
stats-by-project = By project
stats-by-agent = By agent
stats-by-week = By week
stats-open-findings = Open findings
stats-dismissed = and { $count } dismissed
stats-notes = and { $count ->
    [one] 1 note
   *[other] { $count } notes
}
stats-more = and { $count } more
stats-unknown-project = (unknown)
stats-column = { $name ->
    [sessions] sessions
    [backed] backed
    [suspicious] suspicious
    [caught] caught
    [failed] failed
    [unknown] unknown
    [stale] stale
    [passed] passed
   *[none] not run
}
stats-unreadable = { $unknown } of { $total ->
    [one] 1 run
   *[other] { $total } runs
} left no readable result
stats-outcomes = { $passed } passed, { $failed } failed, { $empty } ran no tests
stats-fix = fix: { $fix }
stats-fix-for = { $why ->
    [killed] raise the timeout, or run fewer tests at a time
    [pending] wait for the run to end, then read its output
    [cut] keep the summary (`| tail -30`), and put `set -o pipefail;` first
    [filtered] filter less, so that the summary or the exit code shows
    [redirected] print the end of the log, or the exit code
    [stopped-early] let the task runner go on after a failure
    [crashed] mend the crash, or the command's options
   *[no-summary] run it alone, with no pipe, so that its exit code shows
}
