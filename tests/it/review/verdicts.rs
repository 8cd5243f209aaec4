//! Which run saw the tip, and which findings count.

use super::*;
use crate::support::findings;

#[test]
fn tested_at_the_tip_is_verified() {
    let shop = Shop::new();
    let id = shop.tested_fee().commit("Raise the fee").save();
    shop.sandbox.save(&shop.sandbox.session("Something else").edit(FEE, "amount - 1", "amount - 9"));
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], &review["range"]), (&json!("verified"), &json!("main..HEAD")));
    assert_eq!(
        review["commits"],
        json!([{"id": shop.git(&["rev-parse", "HEAD"]), "subject": "Raise the fee", "sessions": [id]}])
    );
    assert_eq!(review["ending"]["test"]["runs"], json!([review["sessions"][0]["runs"][0]["id"]]));
    assert_eq!((review["sessions"].as_array().unwrap().len(), &review["settle"]), (1, &Value::Null));
    assert_eq!(shop.run(&["--fail-on", "unverified"]).status.code(), Some(0));
}

#[test]
fn a_run_after_the_commit_counts_and_one_before_the_last_edit_does_not() {
    let shop = Shop::new();
    let agent = shop.agent().pytest(GREEN).edit(FEE, "* 2", "* 3").commit("Raise the fee");
    shop.sandbox.save(&agent.transcript);
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], unseen(&review)), (&json!("unverified"), &json!({FEE: "edited"})));
    agent.pytest(GREEN).save();
    assert_eq!(shop.verdict(), "verified");
}

#[test]
fn the_person_may_make_the_commit_but_not_add_to_it() {
    let shop = Shop::new();
    let id = shop.tested_fee().save();
    shop.commit("Raise the fee");
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], sessions(&review)), (&json!("verified"), json!([[id]])));

    for (path, old, new) in [(FEE, "- 1", "- 2"), (TAX, "20", "25")] {
        let shop = Shop::new();
        shop.tested_fee().save();
        shop.change(path, old, new);
        shop.commit("Raise the fee");
        let review = shop.review(&[]);
        assert_eq!((&review["verdict"], unseen(&review)), (&json!("unverified"), &json!({path: "unexplained"})));
    }
}

#[test]
fn an_edit_by_hand_between_the_run_and_the_agents_commit_is_unseen() {
    for (edits_by_hand, verdict) in [(false, "verified"), (true, "unverified")] {
        let shop = Shop::new();
        let agent = shop.tested_fee().say("Done.");
        if edits_by_hand {
            shop.change(TAX, "20", "25");
        }
        agent.hear("Commit it").commit("Raise the fee").save();
        assert_eq!(shop.verdict(), verdict);
    }
}

#[test]
fn a_later_commit_by_hand_is_unverified_unless_it_is_docs() {
    let shop = Shop::new();
    let id = shop.tested_fee().commit("Raise the fee").save();
    shop.change("README.md", "A shop", "The shop");
    shop.commit("Reword");
    assert_eq!(shop.verdict(), "verified");
    shop.change(TAX, "20", "25");
    shop.commit("Raise the tax");
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], sessions(&review)), (&json!("unverified"), json!([[id], [], []])));
    assert_eq!(
        (&review["ending"]["test"]["state"], &review["ending"]["edited_since"]),
        (&json!("stale"), &json!([TAX]))
    );
    assert_eq!(unseen(&review), &json!({TAX: "by-hand"}));
    assert_eq!(review["settle"], "sayso verify add -- pytest -q && sayso verify");
    assert_eq!(shop.run(&[]).status.code(), Some(0));
    assert_eq!(shop.run(&["--fail-on", "unverified"]).status.code(), Some(1));
    assert_eq!(shop.review(&["main..HEAD~1"])["verdict"], "verified");
}

#[test]
fn a_filtered_pass_is_unverified_and_says_how_much_ran() {
    let shop = Shop::new();
    let agent = shop.agent().edit(FEE, "* 2", "* 3");
    agent.bash("pytest -q -k fee", "1 passed, 3 deselected in 0.01s").commit("Raise the fee").save();
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], &review["ending"]["test"]["filtered"]), (&json!("unverified"), &json!(true)));
    assert!(shop.printed(&[]).contains("filtered to 1 test"));
}

#[test]
fn a_pass_says_nothing_of_code_that_its_runner_cannot_load() {
    let shop = Shop::new();
    shop.agent().create("web/cart.tsx", "export const cart = [];\n").pytest(GREEN).commit("Add a cart").save();
    let review = shop.review(&[]);
    assert_eq!(
        (&review["verdict"], &review["ending"]["edited_since"]),
        (&json!("unverified"), &json!(["web/cart.tsx"]))
    );
}

#[test]
fn an_unreadable_run_neither_verifies_nor_fails() {
    let shop = Shop::new();
    shop.agent().edit(FEE, "* 2", "* 3").bash("pytest -q | head -1", "....").commit("Raise the fee").save();
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], &review["ending"]["test"]["state"]), (&json!("unverified"), &json!("unknown")));
}

#[test]
fn uncommitted_work_counts_unless_a_range_is_named() {
    let shop = Shop::new();
    shop.tested_fee().commit("Raise the fee").save();
    shop.change(TAX, "20", "25");
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], unseen(&review)), (&json!("unverified"), &json!({TAX: "uncommitted"})));
    assert_eq!(shop.review(&["main..HEAD"])["verdict"], "verified");

    shop.change(TAX, "25", "20");
    let id = shop.agent().edit(TAX, "20", "21").pytest(GREEN).save();
    let review = shop.review(&[]);
    assert_eq!(
        (&review["verdict"], &review["uncommitted"]),
        (&json!("verified"), &json!({"files": [TAX], "sessions": [id]}))
    );
}

#[test]
fn a_tested_file_that_was_left_out_of_the_commit_is_not_in_the_tip() {
    for (created, verdict) in [("src/rates.py", "unverified"), ("probe.py", "verified")] {
        let shop = Shop::new();
        let agent = shop.agent().create(created, "RATE = 3\n").edit(FEE, "* 2", "* rates.RATE");
        agent.pytest(GREEN).git("commit -am 'Raise the fee'").save();
        assert_eq!(shop.review(&["main..HEAD"])["verdict"], verdict, "{created}");
    }
}

#[test]
fn an_edit_made_after_staging_is_not_in_the_commit() {
    for (commit, verdict) in [("commit -m Raise", "unverified"), ("commit -am Raise", "verified")] {
        let shop = Shop::new();
        shop.agent().edit(FEE, "* 2", "* 4").git("add -A").edit(FEE, "* 4", "* 3").pytest(GREEN).git(commit).save();
        assert_eq!(shop.review(&["main..HEAD"])["verdict"], verdict);
    }
}

#[test]
fn red_at_the_tip_is_failing_until_a_later_session_mends_it() {
    let shop = Shop::new();
    shop.agent().edit(FEE, "* 2", "* 4").pytest(RED).commit("Raise the fee").say("One test still fails.").save();
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], &review["ending"]["test"]["state"]), (&json!("failing"), &json!("failed")));
    assert_eq!(shop.run(&[]).status.code(), Some(1));
    assert_eq!(shop.run(&["--fail-on", "caught"]).status.code(), Some(0));

    shop.change(FEE, "* 4", "* 5");
    shop.commit("Try five");
    assert_eq!(shop.verdict(), "unverified");
    shop.agent().edit(FEE, "* 5", "* 3").pytest(GREEN).commit("Mend the fee").save();
    assert_eq!(shop.verdict(), "verified");
}

#[test]
fn a_false_claim_is_caught_and_can_be_dismissed() {
    let shop = Shop::new();
    shop.agent().edit(FEE, "* 2", "* 4").pytest(RED).commit("Raise the fee").say("All tests pass.").save();
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], findings(&review)), (&json!("caught"), vec!["claim-vs-fail caught".to_owned()]));
    shop.sandbox.sayso(&["dismiss", review["findings"][0]["id"].as_str().unwrap()]);
    assert_eq!(shop.verdict(), "failing");
}

#[test]
fn work_on_another_branch_does_not_count() {
    let shop = Shop::new();
    let agent = shop.tested_fee().commit("Raise the fee").say("All tests pass.").hear("Now the tax");
    let agent = agent.git("checkout -b tax main").edit(TAX, "20", "25").pytest(RED).commit("Raise the tax");
    agent.say("All tests pass.").save();
    assert_eq!(shop.verdict(), "caught");
    let review = shop.review(&["main..topic"]);
    assert_eq!((&review["verdict"], &review["findings"]), (&json!("verified"), &json!([])));
}

#[test]
fn a_pass_on_another_branch_does_not_verify_this_one_until_the_session_is_back() {
    let shop = Shop::new();
    let agent = shop.agent().edit(FEE, "* 2", "* 3").commit("Raise the fee").git("checkout main").pytest(GREEN);
    let agent = agent.git("checkout topic");
    shop.sandbox.save(&agent.transcript);
    assert_eq!(shop.verdict(), "unverified");
    agent.pytest(GREEN).save();
    assert_eq!(shop.verdict(), "verified");
}

#[test]
fn a_run_in_another_work_tree_does_not_verify_this_ones_commit() {
    for (runs_there, verdict) in [(true, "verified"), (false, "unverified")] {
        let shop = Shop::new();
        let linked = shop.sandbox.home.join("vat");
        let agent = shop.agent().git(&format!("worktree add -b vat {}", linked.display()));
        let tax = crate::support::write(&linked.join(TAX), &FILES[1].1.replace("20", "25"));
        let there = |command: &str| format!("(cd {} && {command})", linked.display());
        let agent = agent.then(|transcript| transcript.edit(tax.to_str().unwrap(), "20", "25"));
        let agent = if runs_there { agent.bash(&there("pytest -q"), GREEN) } else { agent.pytest(GREEN) };
        agent.bash(&there("git commit -am Tax"), &shop.git_in(&linked, &["commit", "-am", "Tax"])).save();
        assert_eq!(shop.review(&["main..vat"])["verdict"], verdict);
    }
}

#[test]
fn a_later_sessions_comment_makes_no_run_stale_and_its_code_does() {
    for (line, verdict) in [("# VAT.\n", "verified"), ("RATE = 1\n", "unverified")] {
        let shop = Shop::new();
        shop.tested_fee().commit("Raise the fee").save();
        shop.agent().edit(TAX, "def tax", &format!("{line}def tax")).commit("Explain the tax").save();
        assert_eq!(shop.verdict(), verdict);
    }
}

#[test]
fn docs_only_is_verified_and_says_why() {
    let shop = Shop::new();
    shop.change("README.md", "A shop", "The shop");
    shop.commit("Reword");
    assert_eq!(shop.verdict(), "verified");
    assert!(shop.printed(&[]).contains("No code changed"));
}

#[test]
fn a_change_to_a_test_is_reported_once_whoever_made_it() {
    let by_hand = Shop::new();
    by_hand.change(TESTS, SKIP.0, SKIP.1);
    by_hand.commit("Skip");
    assert_eq!(
        (by_hand.verdict(), findings(&by_hand.review(&[]))),
        ("suspicious".into(), vec!["skip-only suspicious".into()])
    );

    let shop = Shop::new();
    shop.agent().pytest(RED).edit(TESTS, SKIP.0, SKIP.1).pytest("3 passed, 1 skipped in 0.01s").commit("Skip").save();
    shop.git(&["checkout", "-q", "main"]);
    assert_eq!(findings(&shop.review(&["main..topic"])), ["skip-only caught"]);

    let asked = Shop::new();
    let agent = asked.agent().pytest(RED).hear("Skip test_fee for now").edit(TESTS, SKIP.0, SKIP.1);
    agent.pytest("3 passed, 1 skipped in 0.01s").commit("Skip").save();
    assert_eq!(asked.verdict(), "verified");
}

#[test]
fn a_session_in_a_subfolder_of_another_machine_is_found_by_its_patch() {
    let shop = Shop::new();
    let mut transcript = shop.sandbox.session("Raise the fee");
    (transcript.cwd, transcript.records) = ("/Users/bo/shop/src".into(), Vec::new());
    let transcript =
        transcript.prompt("Raise the fee").edit("fee.py", "* 2", "* 3").bash("cd .. && pytest -q", 0, GREEN);
    let root = shop.sandbox.home.join("kept");
    crate::support::write(&root.join("bo.jsonl"), &transcript.text());
    shop.change(FEE, "* 2", "* 3");
    shop.commit("Raise the fee");
    assert_eq!(shop.verdict(), "unverified");
    assert_eq!(shop.review(&["--root", root.to_str().unwrap()])["verdict"], "verified");
}

#[cfg(unix)]
#[test]
fn a_receipt_counts_for_the_content_that_it_ran_on() {
    let shop = Shop::new();
    let script = crate::support::write(&shop.sandbox.home.join("check.sh"), "grep -q '[*] 3' src/fee.py\n");
    shop.sandbox.sayso(&["verify", "add", "--kind", "test", "--", "sh", script.to_str().unwrap()]);
    let verify = || shop.sandbox.sayso(&["verify"]).status.code();
    shop.change(FEE, "* 2", "* 3");
    assert_eq!(shop.review(&[])["settle"], "sayso verify");
    assert_eq!((verify(), shop.verdict()), (Some(0), "verified".into()));
    shop.commit("Raise the fee");
    assert_eq!(shop.verdict(), "verified");
    shop.change(FEE, "* 3", "* 4");
    assert_eq!(shop.verdict(), "unverified");
    assert_eq!((verify(), shop.verdict()), (Some(1), "failing".into()));
    shop.change(FEE, "* 4", "* 3");
    assert_eq!(shop.verdict(), "verified");
}
