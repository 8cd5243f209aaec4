//! Work followed through an amend, a rebase, a squash and a merge, with the original commits and without them.

use super::*;

/// The verdict and the sessions must be the same once the originals are gone.
fn assert_review(shop: &Shop, verdict: &str, behind: &Value) {
    for has_originals in [true, false] {
        let review = shop.review(&[]);
        assert_eq!((&review["verdict"], &sessions(&review)), (&json!(verdict), behind), "originals: {has_originals}");
        shop.forget_rewritten();
    }
}

#[test]
fn an_amended_message_keeps_the_verdict() {
    let shop = Shop::new();
    let id = shop.tested_fee().commit("Raise the fee").save();
    shop.git(&["commit", "--amend", "-m", "Charge more"]);
    assert_review(&shop, "verified", &json!([[id]]));
}

#[test]
fn amended_code_does_not() {
    for (path, old, new) in [(FEE, "- 1", "- 2"), (TAX, "20", "25")] {
        let shop = Shop::new();
        let id = shop.tested_fee().commit("Raise the fee").save();
        shop.change(path, old, new);
        shop.git(&["commit", "-a", "--amend", "--no-edit"]);
        assert_eq!(shop.review(&[])["ending"]["edited_since"], json!([path]));
        assert_review(&shop, "unverified", &json!([[id]]));
    }
}

#[test]
fn a_rebase_keeps_the_session_and_keeps_the_verdict_only_if_it_brought_no_code() {
    for (path, old, new, verdict) in [("README.md", "A shop", "The shop", "verified"), (TAX, "20", "25", "unverified")]
    {
        let shop = Shop::new();
        let id = shop.tested_fee().commit("Raise the fee").save();
        shop.advance_main(path, old, new);
        assert_eq!(shop.verdict(), "verified");
        shop.git(&["rebase", "main"]);
        assert_review(&shop, verdict, &json!([[id]]));
    }
}

#[test]
fn a_rebase_of_the_persons_own_commit_is_seen_in_the_reflog() {
    let shop = Shop::new();
    shop.tested_fee().save();
    shop.commit("Raise the fee");
    shop.advance_main(TAX, "20", "25");
    shop.git(&["rebase", "main"]);
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], unseen(&review)), (&json!("unverified"), &json!({TAX: "from-base"})));
}

#[test]
fn tests_after_the_sessions_own_rebase_count() {
    let shop = Shop::new();
    let agent = shop.tested_fee().commit("Raise the fee");
    shop.advance_main(TAX, "20", "25");
    let agent = agent.git("rebase main").git("log --oneline -3");
    shop.sandbox.save(&agent.transcript);
    assert_eq!(shop.verdict(), "unverified");
    agent.pytest(GREEN).save();
    assert_eq!(shop.verdict(), "verified");
}

#[test]
fn a_rebase_that_printed_no_hash_is_known_by_its_time_and_only_its_last_commit_was_tested() {
    let shop = Shop::new();
    let agent = shop.agent().edit(FEE, "* 2", "* 3").git("commit -am Raise --date 2026-01-01T00:00:00Z");
    let agent = agent.edit(FEE, "- 1", "- 2").git("commit -am Refund --date 2026-01-01T00:00:00Z");
    shop.advance_main(TAX, "20", "25");
    let agent = agent.bash("git rebase main", "Successfully rebased and updated refs/heads/topic.");
    let call: Value = serde_json::from_str(agent.transcript.records.iter().nth_back(1).unwrap()).unwrap();
    let mut rebase = shop.sandbox.command("git", &["rebase", "main"]);
    assert!(rebase.env("GIT_COMMITTER_DATE", call["timestamp"].as_str().unwrap()).output().unwrap().status.success());
    agent.pytest(GREEN).save();
    assert_eq!(shop.verdict(), "verified");
    assert_eq!(shop.review(&["main..HEAD~1"])["verdict"], "unverified");
}

#[test]
fn a_squash_keeps_the_verdict() {
    let shop = Shop::new();
    let id =
        shop.tested_fee().commit("Raise the fee").edit(TAX, "20", "25").pytest(GREEN).commit("Raise the tax").save();
    shop.git(&["reset", "--soft", "main"]);
    shop.commit("Charge more");
    assert_review(&shop, "verified", &json!([[id]]));
}

#[test]
fn a_squash_belongs_to_each_session_in_it_and_hides_no_untested_edit() {
    let shop = Shop::new();
    let first = shop.tested_fee().git("commit -am Raise").save();
    let second =
        shop.agent().edit(FEE, "- 1", "- 2").hear("Go on").say("Done.").hear("Commit it").commit("Refund less").save();
    shop.git(&["reset", "--soft", "main"]);
    shop.commit("Charge more");
    assert_review(&shop, "unverified", &json!([[first, second]]));
}

#[test]
fn a_merge_from_the_base_brings_code_that_is_not_the_branchs_doing_and_was_not_tested() {
    let shop = Shop::new();
    let id = shop.tested_fee().commit("Raise the fee").save();
    shop.advance_main(TESTS, SKIP.0, SKIP.1);
    shop.git(&["merge", "--no-edit", "main"]);
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], sessions(&review)), (&json!("unverified"), json!([[id], []])));
    assert_eq!((&review["findings"], unseen(&review)), (&json!([]), &json!({TESTS: "from-base"})));
}
