//! Each kind of clone gives the right answer, or exits 2 with the cause and the remedy.

use super::*;
use crate::support::findings;

/// `topic` skips a test, and `main` has moved on since.
fn with_skipped_test() -> Shop {
    let shop = Shop::new();
    shop.change(TESTS, SKIP.0, SKIP.1);
    shop.commit("Skip");
    shop.advance_main(TAX, "20", "25");
    shop
}

/// `review` and `--git-only`, each on `origin/main..HEAD`.
fn both(shop: &Shop, clone: &Path) -> [Output; 2] {
    let (repo, range) = (clone.to_str().unwrap(), "origin/main..HEAD");
    [shop.run(&["--repo", repo, range]), shop.sandbox.sayso(&["audit", "--git-only", "--repo", repo, "--range", range])]
}

fn assert_refused(outputs: [Output; 2], remedy: &str) {
    for output in outputs {
        assert!(output.status.code() == Some(2) && stderr(&output).contains(remedy), "{output:?}");
    }
}

fn assert_finds_the_skip(outputs: [Output; 2]) {
    for output in outputs {
        assert!(String::from_utf8_lossy(&output.stdout).contains("skip-only"), "{output:?}");
    }
}

#[test]
fn a_shallow_clone_is_refused_until_it_has_the_history() {
    let shop = with_skipped_test();
    let clone = shop.clone_with(&["--depth", "1", "--no-single-branch"]);
    assert_refused(both(&shop, &clone), "git fetch --unshallow");
    shop.git_in(&clone, &["fetch", "--deepen", "1"]);
    assert_finds_the_skip(both(&shop, &clone));
}

#[test]
fn a_partial_clone_is_refused_until_the_remedy_has_fetched_the_files() {
    let shop = with_skipped_test();
    shop.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = shop.clone_with(&["--filter=blob:none"]);
    assert_refused(both(&shop, &clone), "git log -p origin/main..HEAD");
    shop.git_in(&clone, &["log", "-p", "origin/main..HEAD"]);
    assert_finds_the_skip(both(&shop, &clone));
}

#[test]
fn a_sparse_or_split_index_reads_as_any_other() {
    for setup in [&["sparse-checkout", "set", "--sparse-index", "src"][..], &["update-index", "--split-index"]] {
        let shop = Shop::new();
        shop.tested_fee().commit("Raise the fee").save();
        shop.git(setup);
        assert_eq!(shop.verdict(), "verified", "{setup:?}");
        shop.change(TAX, "20", "20  # type: ignore");
        let audit = shop.sandbox.json(&["audit", "--git-only", "--json"]);
        assert_eq!(findings(&audit["sessions"][0]), ["config-disable suspicious"], "{setup:?}");
    }
}

#[test]
fn a_renamed_test_file_was_not_deleted() {
    let shop = Shop::new();
    std::fs::remove_file(shop.sandbox.project.join(TESTS)).unwrap();
    let audit = || findings(&shop.sandbox.json(&["audit", "--git-only", "--json"])["sessions"][0]);
    assert_eq!(audit(), ["assertion-weakening suspicious"]);
    shop.sandbox.write("tests/test_charges.py", &format!("import os\n{}", FILES[2].1));
    assert_eq!(audit(), [""; 0]);
}

#[test]
fn a_submodule_is_named_and_its_move_is_untested_code() {
    let (shop, library) = (Shop::new(), Shop::new());
    shop.tested_fee().commit("Raise the fee").save();
    shop.git(&["submodule", "add", library.sandbox.project.to_str().unwrap(), "library"]);
    shop.commit("Add a library");
    let review = shop.review(&[]);
    assert!(review["ending"]["edited_since"].as_array().unwrap().contains(&json!("library")));
    let audit = shop.sandbox.json(&["audit", "--git-only", "--json", "--range", "main..HEAD"]);
    for warnings in [&review["warnings"], &audit["sessions"][0]["warnings"]] {
        assert_eq!(warnings, &json!(["library: a submodule, whose files were not checked"]));
    }
}

#[test]
fn a_detached_head_is_reviewed_against_the_remotes_default_branch() {
    let shop = Shop::new();
    shop.tested_fee().commit("Raise the fee").save();
    shop.git(&["checkout", "-q", "main"]);
    shop.git(&["branch", "-m", "trunk"]);
    let clone = shop.clone_with(&[]);
    shop.git_in(&clone, &["checkout", "-q", "--detach", "origin/topic"]);
    let review = shop.review(&["--repo", clone.to_str().unwrap()]);
    assert_eq!((&review["range"], &review["verdict"]), (&json!("origin/trunk..HEAD"), &json!("verified")));
}

#[test]
fn what_names_no_range_is_refused_with_the_remedy() {
    let shop = Shop::new();
    shop.git(&["branch", "-m", "main", "trunk"]);
    let outside = shop.sandbox.home.to_str().unwrap();
    for (arguments, cause) in [
        (&[][..], "name a range"),
        (&["nosuch..HEAD"], "nosuch is not a commit"),
        (&["--", "--all..HEAD"], "--all is not a commit"),
        (&["--repo", outside], "not a git repository"),
    ] {
        let output = shop.run(arguments);
        assert!(output.status.code() == Some(2) && stderr(&output).contains(cause), "{output:?}");
    }
    assert_eq!(shop.review(&["trunk..HEAD"])["commits"], json!([]));
}

#[test]
fn another_users_repository_needs_safe_directory_from_wherever_git_takes_it() {
    let shop = with_skipped_test();
    let audit = |settings: &[(&str, &str)]| {
        let mut command =
            shop.sandbox.command(env!("CARGO_BIN_EXE_sayso"), &["audit", "--git-only", "--range", "main..HEAD"]);
        command.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").envs(settings.iter().copied()).output().unwrap()
    };
    assert!(stderr(&audit(&[])).contains("safe.directory"));
    let trusted = [("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "safe.directory"), ("GIT_CONFIG_VALUE_0", "*")];
    assert_eq!(audit(&trusted).status.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn the_documented_pre_push_hook_stops_untested_code() {
    use std::os::unix::fs::PermissionsExt;
    let shop = Shop::new();
    let script =
        include_str!("../../../docs/review.md").split("```sh\n").find(|block| block.starts_with("#!")).unwrap();
    let script = script.split("```").next().unwrap().replace("sayso", env!("CARGO_BIN_EXE_sayso"));
    let hook = shop.sandbox.write(".git/hooks/pre-push", &script);
    std::fs::set_permissions(hook, std::fs::Permissions::from_mode(0o755)).unwrap();
    shop.git(&["remote", "add", "-f", "origin", shop.clone_with(&["--bare"]).to_str().unwrap()]);
    let pushes = || shop.sandbox.command("git", &["push", "origin", "topic"]).output().unwrap().status.success();
    shop.tested_fee().commit("Raise the fee").save();
    assert!(pushes());
    shop.change(TAX, "20", "25");
    shop.commit("Raise the tax");
    assert!(!pushes());
}

#[cfg(unix)]
#[test]
fn no_program_that_the_repository_names_is_run() {
    let shop = Shop::new();
    let mark = shop.sandbox.home.join("ran");
    shop.sandbox.write(".git/info/attributes", "*.py filter=marking\n");
    for setting in ["core.fsmonitor", "filter.marking.clean"] {
        shop.git(&["config", setting, &format!("touch {}; cat", mark.display())]);
    }
    shop.change(FEE, "* 2", "* 3");
    assert_eq!(shop.review(&[])["uncommitted"]["files"], json!([FEE]));
    assert!(!mark.exists());
}
