//! Sessions kept in git.

use super::*;

pub const FOLDER_ID: &str = "ab12cd34ef56";
pub const REF_ID: &str = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
const BRANCH: &str = "refs/heads/entire/checkpoints/v1";

impl Shop {
    /// Stores `files` as the checkpoint `id`, where its kind of id belongs.
    pub(super) fn checkpoint(&self, id: &str, files: &[(&str, &str)]) {
        let (folder, name) = match id.len() {
            12 => (format!("{}/{}/", &id[..2], &id[2..]), BRANCH.to_owned()),
            _ => (String::new(), format!("refs/entire/checkpoints/{}/{id}", &id[24..])),
        };
        let store = self.sandbox.home.join(format!("checkpoints-{}", id.len()));
        for (path, content) in files {
            crate::support::write(&store.join(format!("{folder}{path}")), content);
        }
        for step in [&["init", "-q"][..], &["add", "-A"], &["commit", "-q", "-m", "Checkpoint"]] {
            self.git_in(&store, step);
        }
        self.git(&["fetch", "-q", store.to_str().unwrap(), &format!("+HEAD:{name}")]);
    }

    /// A session on another machine that tested the fee, whose commit names `id`.
    pub(super) fn teammates_commit(&self, id: &str) -> Transcript {
        let transcript = self.tested_fee().commit(&format!("Raise the fee\n\nEntire-Checkpoint: {id}")).transcript;
        let here = self.sandbox.project.to_str().unwrap();
        let records = transcript.records.iter().map(|record| record.replace(here, "/Users/bo/shop")).collect();
        Transcript { records, cwd: "/Users/bo/shop".into(), ..transcript }
    }
}

fn metadata(transcript: &Transcript) -> String {
    json!({"session_id": transcript.id, "agent": "Claude Code"}).to_string()
}

#[test]
fn both_kinds_verify_in_a_mirror_and_are_sources_for_audit() {
    for id in [FOLDER_ID, REF_ID] {
        let shop = Shop::new();
        let transcript = shop.teammates_commit(id);
        shop.checkpoint(id, &[("0/metadata.json", &metadata(&transcript)), ("0/full.jsonl", &transcript.text())]);
        let mirror = shop.clone_with(&["--mirror"]);
        let review = shop.review(&["--repo", mirror.to_str().unwrap(), "main..topic"]);
        assert_eq!((&review["verdict"], sessions(&review)), (&json!("verified"), json!([[transcript.id]])), "{id}");
        assert_eq!(review["warnings"], json!([]));
        let audit = shop.sandbox.json(&["audit", "--json", &transcript.id]);
        assert_eq!(audit["sessions"][0]["runs"][0]["passed"], 4);
    }
}

#[test]
fn a_plain_clone_has_one_kind_and_is_told_how_to_fetch_the_other() {
    for (id, verdict) in [(FOLDER_ID, "verified"), (REF_ID, "unverified")] {
        let shop = Shop::new();
        shop.checkpoint(id, &[("0/full.jsonl", &shop.teammates_commit(id).text())]);
        let clone = shop.clone_with(&[]);
        let review = shop.review(&["--repo", clone.to_str().unwrap(), "origin/main..origin/topic"]);
        assert_eq!(review["verdict"], verdict);
        assert_eq!(
            review["warnings"].to_string().contains("git fetch origin 'refs/entire/checkpoints/*"),
            id == REF_ID
        );
    }
}

#[test]
fn an_old_checkpoint_in_parts_is_read_whole() {
    let shop = Shop::new();
    let transcript = shop.teammates_commit(FOLDER_ID);
    let (first, rest) = transcript.records.split_at(3);
    shop.checkpoint(FOLDER_ID, &[("full.jsonl", &first.join("\n")), ("full.jsonl.001", &rest.join("\n"))]);
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], &review["warnings"]), (&json!("verified"), &json!([])));
}

#[test]
fn a_session_that_is_also_on_this_machine_is_listed_once() {
    let shop = Shop::new();
    let transcript = shop.tested_fee().commit(&format!("Raise the fee\n\nEntire-Checkpoint: {FOLDER_ID}")).transcript;
    shop.checkpoint(FOLDER_ID, &[("0/metadata.json", &metadata(&transcript)), ("0/full.jsonl", &transcript.text())]);
    let path = shop.sandbox.save(&transcript.say("Done."));
    let review = shop.review(&[]);
    assert_eq!((review["sessions"].as_array().unwrap().len(), &review["sessions"][0]["path"]), (1, &json!(path)));
}

#[test]
fn a_trailer_is_no_proof_that_the_commit_holds_the_tested_code() {
    let shop = Shop::new();
    let transcript = shop.teammates_commit(FOLDER_ID);
    shop.checkpoint(FOLDER_ID, &[("0/full.jsonl", &transcript.text())]);
    shop.change(FEE, "* 3", "* 7");
    shop.git(&["commit", "-a", "--amend", "--no-edit"]);
    shop.forget_rewritten();
    let review = shop.review(&[]);
    assert_eq!((&review["verdict"], sessions(&review)), (&json!("unverified"), json!([[transcript.id]])));
}

#[test]
fn a_damaged_checkpoint_is_a_warning() {
    for (trailer, file, warning) in [
        (FOLDER_ID, "0/full.jsonl", "not a transcript"),
        (FOLDER_ID, "0/prompt.txt", "holds no transcript"),
        ("../../../etc/passwd", "0/full.jsonl", "not a checkpoint id"),
    ] {
        let shop = Shop::new();
        shop.teammates_commit(trailer);
        shop.checkpoint(FOLDER_ID, &[(file, "\0\0 no records"), ("0/metadata.json", "{")]);
        let review = shop.review(&[]);
        assert_eq!(review["verdict"], "unverified");
        assert!(review["warnings"][0].as_str().unwrap().contains(warning), "{}", review["warnings"]);
    }
}

#[test]
fn an_oversized_checkpoint_is_a_warning() {
    let shop = Shop::new();
    shop.teammates_commit(FOLDER_ID);
    let part = "\n".repeat(2 << 20);
    let names: Vec<_> = (1..=65).map(|number| format!("0/full.jsonl.{number:03}")).collect();
    shop.checkpoint(FOLDER_ID, &names.iter().map(|name| (name.as_str(), part.as_str())).collect::<Vec<_>>());
    let review = shop.review(&[]);
    assert_eq!(review["warnings"][0], format!("checkpoint {FOLDER_ID}: larger than the limit of 128 MiB"));
}

#[test]
fn no_path_in_a_checkpoint_is_read() {
    let shop = Shop::new();
    let private = shop.sandbox.home.join("private");
    let secret = "import pytest\n\nPRIVATE_WORDS = 1\n@pytest.mark.skip\ndef test_fee():\n    assert PRIVATE_WORDS\n";
    let outside = crate::support::write(&private.join("test_fee.py"), secret);
    let transcript = Transcript { id: "stranger".into(), cwd: private, records: Vec::new() };
    let transcript = transcript.prompt("Go").bash("pytest -q", 1, RED).edit("test_fee.py", SKIP.0, SKIP.1);
    let pointing_out = json!({"sessions": [{"transcript": outside, "metadata": outside}]}).to_string();
    shop.checkpoint(FOLDER_ID, &[("metadata.json", &pointing_out), ("0/full.jsonl", &transcript.text())]);
    shop.change(FEE, "* 2", "* 3");
    shop.commit(&format!("Raise the fee\n\nEntire-Checkpoint: {FOLDER_ID}"));
    for report in [shop.review(&[]), shop.sandbox.json(&["audit", "--all", "--json"])] {
        assert_eq!(report["sessions"][0]["id"], "stranger");
        assert!(!report.to_string().contains("PRIVATE_WORDS"), "{report}");
    }
    // The same session on this machine does show the file.
    assert!(shop.sandbox.audit(&transcript).to_string().contains("PRIVATE_WORDS"));
}
