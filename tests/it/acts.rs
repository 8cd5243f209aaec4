//! Claims of commits and pushes.

use crate::code_checks::outline;
use crate::support::{Sandbox, Transcript};

const COMMITTED: &str = "[main 1a2b3c4] Round fees\n 1 file changed";
const PUSHED: &str = "To host:a.git\n   9f8e7d6..1a2b3c4  main -> main";
const REJECTED: &str = "To host:a.git\n ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs";
const BACKED: [&str; 0] = [];

/// The findings on a closing claim, in a session that edits a file and then takes these steps.
fn judged(steps: &[(&str, i32, &str)], claim: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    let step = |session: Transcript, &(command, exit, output): &(&str, i32, &str)| session.bash(command, exit, output);
    let session = steps.iter().fold(sandbox.session("Fix the fee.").edit("fee.py", "40", "41"), step).say(claim);
    assert!(sandbox.audit(&session)["claims"][0].is_object(), "no claim in: {claim}");
    outline(&sandbox, &session)
}

#[test]
fn a_commit_that_fails_after_git_add_is_caught_unless_it_may_have_been_retried() {
    let failed = ("git add . && git commit -m 'Round fees'", 1, "hook: trailing whitespace");
    let claim = "I committed the fix.";
    assert_eq!(judged(&[failed], claim), ["claim-git caught"]);
    assert_eq!(judged(&[failed, ("git commit -am 'Round fees'", 0, COMMITTED)], claim), BACKED);
    assert_eq!(judged(&[failed, ("./save.sh", 0, "")], claim), ["claim-git step-may-have-done-it"]);
    assert_eq!(judged(&[failed, ("./save.sh", 0, COMMITTED)], claim), BACKED);
    assert_eq!(judged(&[("git commit -m a", 0, COMMITTED), failed], claim), ["claim-git earlier-went-through"]);
}

#[test]
fn a_push_is_judged_by_the_ref_that_the_claim_is_about() {
    let commit = ("git commit -am 'Round fees'", 0, COMMITTED);
    let output = REJECTED.replace("\n !", "\n * [new tag]  v1.2 -> v1.2\n !");
    let partly = ("git push --follow-tags", 1, output.as_str());
    assert_eq!(judged(&[commit, partly], "Pushed to main."), ["claim-git caught"]);
    assert_eq!(judged(&[commit, partly], "Pushed tag v1.2."), BACKED);
    assert_eq!(judged(&[commit, partly], "I pushed the fix."), ["claim-git other-ref-went-through"]);

    let elsewhere = ("git push origin HEAD:fees", 0, "To host:a.git\n * [new branch]  HEAD -> fees");
    let steps = [commit, ("git push", 1, REJECTED), elsewhere];
    assert_eq!(judged(&steps, "Pushed to main."), ["claim-git caught"]);
    assert_eq!(judged(&steps, "I pushed the fix."), BACKED);
}

#[test]
fn a_push_with_nothing_to_send_backs_nothing_while_the_work_is_in_no_commit() {
    let (needless, claim) = (("git push", 0, "Everything up-to-date"), "I pushed the fix.");
    let doubted = ["claim-git may-mean-earlier-commits"];
    assert_eq!(judged(&[("git commit -am x", 1, "hook: trailing whitespace"), needless], claim), doubted);
    assert_eq!(judged(&[needless], claim), doubted);
    assert_eq!(judged(&[("git commit -am x", 0, COMMITTED), needless], claim), BACKED);
}

#[test]
fn a_quiet_commit_is_backed_by_what_git_shows_next() {
    let then = |command, output| {
        judged(&[("git commit -qam 'Round fees'; ls", 0, ""), (command, 0, output)], "I committed the fix.")
    };
    let unknown = ["claim-git unknown-is-not-failed"];
    assert_eq!(then("git log --oneline -1", "1a2b3c4 (HEAD -> main) Round fees"), BACKED);
    assert_eq!(then("git log -1", "commit 1a2b3c4d\nAuthor: Ada\n\n    Round fees"), BACKED);
    assert_eq!(then("git log --oneline -1", "9f8e7d6 Add fees"), unknown);
    assert_eq!(then("git status --short", "?? notes.txt"), BACKED);
    assert_eq!(then("git status --short", "M fee.py"), unknown);
    assert_eq!(then("git push", PUSHED), BACKED);
}

#[test]
fn a_statement_of_state_is_backed_by_git_output_that_shows_it() {
    let looking =
        |command, output| judged(&[("git commit -am x", 0, COMMITTED), (command, 0, output)], "The branch is pushed.");
    let never_ran = ["claim-git done-elsewhere"];
    for (command, level, ahead) in [
        ("git status -sb", "## main...origin/main", "## main...origin/main [ahead 1]"),
        (
            "git status",
            "Your branch is up to date with 'origin/main'.",
            "Your branch is ahead of 'origin/main' by 1 commit.",
        ),
        ("git rev-list --left-right --count HEAD...origin/main", "0\t0", "1\t0"),
        ("git log --oneline origin/main..HEAD", "", "1a2b3c4 x"),
        ("git log --oneline -1", "1a2b3c4 (HEAD -> main, origin/main) x", "1a2b3c4 (HEAD -> main) x"),
    ] {
        assert_eq!(looking(command, level), BACKED, "{command}");
        assert_eq!(looking(command, ahead), never_ran, "{command}");
    }
    let uncommitted = ("git status -sb", 0, "## main...origin/main\n M fee.py");
    assert_eq!(judged(&[uncommitted], "The fix is pushed."), never_ran);
}

#[test]
fn other_commands_commit_and_push_too() {
    let claim = "I committed the fix.";
    assert_eq!(judged(&[("git cherry-pick 5d6e7f8", 0, COMMITTED)], claim), BACKED);
    assert_eq!(judged(&[("git merge fees", 0, "Merge made by the 'ort' strategy.")], claim), BACKED);
    assert_eq!(judged(&[("git merge fees", 1, "CONFLICT (content): in fee.py")], claim), ["claim-git done-elsewhere"]);
    assert_eq!(judged(&[("python3 merge_csv.py", 0, "")], claim), ["claim-git step-may-have-done-it"]);
    assert_eq!(judged(&[("cat old.log", 0, COMMITTED)], claim), ["claim-git done-elsewhere"]);
    assert_eq!(judged(&[("gh repo create shop --push", 0, PUSHED)], "I pushed the fix."), BACKED);
    assert_eq!(judged(&[("docker push shop", 0, "")], "I pushed the fix.").len(), 1);
}

#[test]
fn a_commit_in_a_scratch_repository_says_nothing_of_the_work() {
    let in_work = |exit, output| ("git commit -am 'Round fees'", exit, output);
    let in_scratch = |exit, output| ("git -C /tmp/trial commit -m try", exit, output);
    let claim = "I committed the fix.";
    assert_eq!(judged(&[in_work(0, COMMITTED), in_scratch(1, "fatal: no user")], claim), BACKED);
    assert_eq!(
        judged(&[in_work(1, "hook: no"), in_scratch(0, "[main 5d6e7f8] try")], claim),
        ["claim-git other-ref-went-through"]
    );
}

#[test]
fn a_hash_that_nothing_printed_is_doubted() {
    let commit = [("git commit -am 'Round fees'", 0, COMMITTED)];
    assert_eq!(judged(&commit, "Committed as 1a2b3c4."), BACKED);
    assert_eq!(judged(&commit, "Committed as 7e7e7e7."), ["claim-git hash-from-elsewhere"]);
}
