## To the person

hook-new-findings = sayso: { $count } new { $count ->
        [one] finding
       *[other] findings
    }
hook-evidence = Evidence: sayso open { $finding }, or sayso audit { $session }
hook-sent-back = sayso sent the agent back to put this right.
hook-fault = sayso could not judge this session: { $cause }

## To the agent

hook-quoted = The indented lines are quoted from it.
hook-put-right = Fix the cause and run the check again, or tell the user plainly what is not done. Do not weaken or skip a test to make it pass.
hook-tests-failed = This turn edited code, and a test run is still failing.
hook-tests-stale = This turn edited code after the tests last passed.
hook-tests-unknown = This turn edited code, and the last test run shows no result. Run the tests to their end, with no pipe that hides the summary.
hook-tests-none = This turn edited code, and no tests have run.
hook-unseen-files = { $more ->
        [0] No passing run has seen: { $files }
       *[other] No passing run has seen: { $files }, and { $more } more
    }
