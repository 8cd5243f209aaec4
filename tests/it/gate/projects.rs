//! A project is a repository with all its work trees, and a receipt names the content that it ran on.

use super::*;
use std::path::{Path, PathBuf};

#[track_caller]
pub fn git(sandbox: &Sandbox, line: &str) -> String {
    let arguments = [words("-c user.name=A -c user.email=a@example.com"), words(line)].concat();
    let output = sandbox.command("git", &arguments).output().unwrap();
    printed(0, &output);
    text(&output.stdout).trim().to_owned()
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    for path in ["src/cart.py", "src/deep/tax.py", "src.txt", "src0", "old.py"] {
        sandbox.write(path, path);
    }
    sandbox.write(".gitignore", "*.log\n");
    sandbox.write(".gitattributes", "*.md text\n");
    for line in ["init -q", "add -A", "commit -qm Begin"] {
        git(&sandbox, line);
    }
    sandbox
}

fn linked_work_tree(sandbox: &Sandbox) -> PathBuf {
    git(sandbox, "worktree add -q ../fix");
    sandbox.project.with_file_name("fix")
}

#[track_caller]
fn exits_in(sandbox: &Sandbox, dir: &Path, status: i32, line: &str) -> String {
    printed(status, &sandbox.prepared(line).current_dir(dir).output().unwrap())
}

#[test]
fn audit_here_takes_the_sessions_of_every_work_tree_and_no_others() {
    let sandbox = repository();
    let linked = linked_work_tree(&sandbox);
    sandbox.save(&sandbox.session("In the main tree"));
    sandbox.save(&sandbox.elsewhere("/gone/api", "In another project"));
    let report = exits_in(&sandbox, &linked, 0, "audit --here");
    assert!(report.contains("In the main tree") && !report.contains("In another project"), "{report}");
}

fn newest_receipt(sandbox: &Sandbox) -> Value {
    let select = "SELECT body FROM receipts ORDER BY number DESC";
    serde_json::from_str(&sandbox.database().query_row(select, [], |row| row.get::<_, String>(0)).unwrap()).unwrap()
}

#[test]
fn work_trees_share_rules_and_the_log_and_each_has_its_lock() {
    let sandbox = repository();
    sandbox.executable("slow", "touch begun; while test ! -e done; do sleep 0.05; done");
    sandbox.exits(0, "verify add -- ./slow");
    let linked = linked_work_tree(&sandbox);
    std::fs::copy(sandbox.project.join("slow"), linked.join("slow")).unwrap();
    std::fs::write(linked.join("done"), "").unwrap();

    let first = sandbox.started("verify --timeout 60");
    wait_until("it has begun", || sandbox.holds("begun"));
    exits_in(&sandbox, &linked, 0, "verify");
    assert!(linked.join("begun").exists());
    sandbox.exits(3, "verify");
    sandbox.write("done", "");
    printed(0, &first.wait_with_output().unwrap());

    exits_in(&sandbox, &linked, 0, "deny -- ./slow");
    sandbox.exits(2, "verify");
    assert!(sandbox.exits(0, "log --here").contains(linked.to_str().unwrap()));
}

#[test]
fn format_1_opens_whole_with_the_rules_of_a_linked_work_tree() {
    let sandbox = repository();
    let linked = linked_work_tree(&sandbox);
    std::fs::create_dir_all(sandbox.state_file().parent().unwrap()).unwrap();
    std::fs::write(sandbox.state_file(), include_bytes!("../../recorded/state-v1.db")).unwrap();
    for table in ["rules", "attempts"] {
        sandbox.database().execute(&format!("UPDATE {table} SET project = ?"), [linked.to_str()]).unwrap();
    }
    let twin = "INSERT INTO rules SELECT ?, list, spec, NULL FROM rules WHERE list = 'verify'";
    sandbox.database().execute(twin, [sandbox.project.to_str()]).unwrap();

    for dir in [&sandbox.project, &linked] {
        let list = exits_in(&sandbox, dir, 0, "verify list");
        for rule in ["CI=1 true  [lint]", "tools/verify  [test]", "git push"] {
            assert_eq!(list.matches(rule).count(), 1, "{list}");
        }
        assert!(exits_in(&sandbox, dir, 0, "log --here").contains("receipt 3443f8cc418e736a"));
    }
    let counts = ["dismissals", "rules", "receipts", "attempts", "told", "repairs", "seen", "mutes"];
    assert_eq!(counts.map(|table| sandbox.row_count(table)), [1, 3, 1, 2, 1, 1, 1, 0]);
}

#[test]
fn a_receipts_content_is_the_tree_that_git_would_write_and_git_is_left_alone() {
    let sandbox = repository();
    sandbox.exits(0, "verify add -- true");
    assert_eq!(sandbox.json(&["verify", "--json"])["content"], git(&sandbox, "rev-parse HEAD^{tree}"));

    sandbox.write("src/cart.py", "changed");
    sandbox.write("docs/new.md", "line\r\n");
    sandbox.write("ignored.log", "");
    std::fs::set_permissions(sandbox.project.join("src0"), std::fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.executable(".git/hooks/post-index-change", "touch .git/hook-ran");
    std::fs::remove_file(sandbox.project.join("old.py")).unwrap();
    std::os::unix::fs::symlink("src", sandbox.project.join("link")).unwrap();
    let stamps = || {
        let files = walkdir::WalkDir::new(sandbox.project.join(".git")).sort_by_file_name().into_iter().flatten();
        files.map(|file| (file.metadata().unwrap().modified().unwrap(), file.into_path())).collect::<Vec<_>>()
    };
    let before = stamps();
    sandbox.exits(0, "verify");
    assert_eq!(stamps(), before);

    let receipt = newest_receipt(&sandbox);
    git(&sandbox, "add -A");
    assert_eq!(receipt["content"], git(&sandbox, "write-tree"));
    assert_eq!(receipt["base"]["commit"], git(&sandbox, "rev-parse HEAD"));
    let changed = receipt["base"]["changed"].as_object().unwrap();
    assert_eq!(Vec::from_iter(changed.keys()), ["docs/new.md", "link", "old.py", "src/cart.py"]);
    assert_eq!(changed["old.py"], Value::Null);
    assert_eq!(changed["src/cart.py"], git(&sandbox, "hash-object src/cart.py"));
}

#[test]
fn a_file_that_a_sparse_checkout_leaves_out_is_not_deleted() {
    let sandbox = repository();
    git(&sandbox, "update-index --skip-worktree old.py");
    std::fs::remove_file(sandbox.project.join("old.py")).unwrap();
    sandbox.exits(0, "verify add -- true");
    assert_eq!(sandbox.json(&["verify", "--json"])["content"], git(&sandbox, "rev-parse HEAD^{tree}"));
}

#[test]
fn a_work_tree_inside_this_one_is_no_part_of_its_content() {
    let sandbox = repository();
    git(&sandbox, "worktree add -q .claude/worktrees/fix");
    sandbox.exits(0, "verify add -- true");
    assert_eq!(sandbox.json(&["verify", "--json"])["content"], git(&sandbox, "rev-parse HEAD^{tree}"));
    assert_eq!(newest_receipt(&sandbox)["base"]["changed"], serde_json::json!({}));
}

#[test]
fn a_run_that_changes_a_tracked_file_saw_no_one_content() {
    let sandbox = repository();
    sandbox.exits(0, "allow -- cp src0");
    sandbox.exits(0, "run -- cp src0 report.xml");
    assert!(newest_receipt(&sandbox)["base"].is_object());
    sandbox.exits(0, "run -- cp src0 old.py");
    assert!(newest_receipt(&sandbox)["base"].is_null());
}
