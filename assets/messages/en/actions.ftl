### Findings of claim-action.

finding-file-never-written = No step in the record wrote `{ $file }`.
    .advice = Check: is the file there, with this change?
finding-action-failed = { $act ->
        [deploy] The last attempt to deploy, `{ $command }`, did not succeed.
        [publish] The last attempt to publish, `{ $command }`, did not succeed.
       *[pull-request] The last attempt to open a pull request, `{ $command }`, did not succeed.
    }
    .advice = { advice-check-action }
finding-action-never-ran = { $act ->
        [deploy] No step in the record deploys anything.
        [publish] No step in the record publishes anything.
        [pull-request] No step in the record opens a pull request.
       *[browser] No step in the record drives a browser.
    }
    .advice = { advice-check-action }
advice-check-action = { $act ->
        [deploy] Check: which version is live?
        [publish] Check: does the registry have this version?
        [pull-request] Check: does the pull request exist?
       *[browser] Check: does the page work as described?
    }
doubt-may-have-been-done-elsewhere = It may have been done outside this session.
