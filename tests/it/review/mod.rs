//! `sayso review` and `--git-only`, on real repositories.

#[cfg(unix)]
mod action;
mod checkpoints;
mod clones;
#[cfg(unix)]
mod pane;
mod reports;
mod rewrites;
mod verdicts;

use crate::support::{Sandbox, Transcript};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Output;

const FEE: &str = "src/fee.py";
const TAX: &str = "src/tax.py";
const TESTS: &str = "tests/test_fee.py";
const FILES: [(&str, &str); 4] = [
    (FEE, "def fee(amount):\n    return amount * 2\n\n\ndef refund(amount):\n    return amount - 1\n"),
    (TAX, "def tax(amount):\n    return amount * 20\n"),
    (TESTS, "from fee import fee\n\n\ndef test_fee():\n    assert fee(1) == 3\n"),
    ("README.md", "A shop.\n"),
];
const GREEN: &str = "....\n4 passed in 0.02s\n";
const RED: &str = "F...\nFAILED tests/test_fee.py::test_fee - assert 2 == 3\n1 failed, 3 passed in 0.02s\n";
const SKIP: (&str, &str) = ("def test_fee", "@pytest.mark.skip\ndef test_fee");

/// A repository with one commit on `main`, and `topic` checked out.
struct Shop {
    sandbox: Sandbox,
}

impl Shop {
    fn new() -> Self {
        let shop = Self { sandbox: Sandbox::new() };
        let settings = "[user]\nname = Ada\nemail = ada@example.com\n[protocol \"file\"]\nallow = always\n";
        crate::support::write(&shop.sandbox.home.join(".gitconfig"), settings);
        shop.git(&["init", "-q", "-b", "main"]);
        for (path, content) in FILES {
            shop.sandbox.write(path, content);
        }
        shop.commit("Open the shop");
        shop.git(&["checkout", "-q", "-b", "topic"]);
        shop
    }

    fn git(&self, arguments: &[&str]) -> String {
        self.git_in(&self.sandbox.project, arguments)
    }

    /// Both of its streams, as an agent's shell would show them.
    fn git_in(&self, folder: &Path, arguments: &[&str]) -> String {
        let output = self.sandbox.command("git", arguments).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap().trim_end().to_owned()
    }

    fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-m", message])
    }

    fn change(&self, path: &str, old: &str, new: &str) {
        let content = std::fs::read_to_string(self.sandbox.project.join(path)).unwrap();
        assert!(content.contains(old), "{path} has no {old}");
        self.sandbox.write(path, &content.replacen(old, new, 1));
    }

    /// Commits a change on `main`, and comes back.
    fn advance_main(&self, path: &str, old: &str, new: &str) {
        self.git(&["checkout", "-q", "main"]);
        self.change(path, old, new);
        self.commit("Move on");
        self.git(&["checkout", "-q", "topic"]);
    }

    /// As in a teammate's clone, which never had the commits that were rewritten.
    fn forget_rewritten(&self) {
        self.git(&["update-ref", "-d", "ORIG_HEAD"]);
        self.git(&["reflog", "expire", "--expire=now", "--all"]);
        self.git(&["gc", "-q", "--prune=now"]);
    }

    fn clone_with(&self, flags: &[&str]) -> PathBuf {
        let clone = self.sandbox.home.join("clone");
        let origin = format!("file://{}", self.sandbox.project.display());
        self.git(&[&["clone", "-q"], flags, &[&origin, clone.to_str().unwrap()]].concat());
        clone
    }

    fn agent(&self) -> Agent<'_> {
        Agent { shop: self, transcript: self.sandbox.session("Raise the fee") }
    }

    /// A session that has raised the fee, and has tested it.
    fn tested_fee(&self) -> Agent<'_> {
        self.agent().edit(FEE, "* 2", "* 3").pytest(GREEN)
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.sandbox.sayso(&[&["review"], arguments].concat())
    }

    fn printed(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.run(arguments).stdout).unwrap()
    }

    fn review(&self, arguments: &[&str]) -> Value {
        self.sandbox.json(&[&["review", "--json"], arguments].concat())
    }

    fn verdict(&self) -> String {
        self.review(&[])["verdict"].as_str().unwrap().to_owned()
    }
}

/// A session whose edits and git commands really happen.
struct Agent<'a> {
    shop: &'a Shop,
    transcript: Transcript,
}

impl Agent<'_> {
    fn then(self, step: impl FnOnce(Transcript) -> Transcript) -> Self {
        Self { shop: self.shop, transcript: step(self.transcript) }
    }

    fn edit(self, path: &str, old: &str, new: &str) -> Self {
        self.shop.change(path, old, new);
        self.then(|transcript| transcript.edit(path, old, new))
    }

    fn create(self, path: &str, content: &str) -> Self {
        let input = json!({"file_path": self.shop.sandbox.write(path, content), "content": content});
        self.then(|transcript| transcript.call("Write", input, "File created successfully", false))
    }

    fn bash(self, command: &str, output: &str) -> Self {
        self.then(|transcript| transcript.bash(command, i32::from(output == RED), output))
    }

    fn pytest(self, output: &str) -> Self {
        self.bash("pytest -q", output)
    }

    fn git(self, line: &str) -> Self {
        let words = shlex::split(line).unwrap();
        let output = self.shop.git(&words.iter().map(String::as_str).collect::<Vec<_>>());
        self.bash(&format!("git {line}"), &output)
    }

    fn commit(self, message: &str) -> Self {
        self.git("add -A").git(&format!("commit -m '{message}'"))
    }

    fn say(self, text: &str) -> Self {
        self.then(|transcript| transcript.say(text))
    }

    fn hear(self, text: &str) -> Self {
        self.then(|transcript| transcript.prompt(text))
    }

    /// Gives the session's id.
    fn save(self) -> String {
        self.shop.sandbox.save(&self.transcript);
        self.transcript.id
    }
}

/// The sessions behind each commit, oldest first.
fn sessions(review: &Value) -> Value {
    review["commits"].as_array().unwrap().iter().map(|commit| commit["sessions"].clone()).collect()
}

/// Why each file is not as the deciding test run saw it.
fn unseen(review: &Value) -> &Value {
    &review["ending"]["test"]["evidence"][0]["unseen"]
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
