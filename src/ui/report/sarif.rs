//! `sayso audit --sarif`: open findings as SARIF 2.1.0, for code scanning.

use crate::base::id::id_text;
use crate::base::text::safe;
use crate::judge::audit::{Audit, Dismissed};
use crate::judge::checks::Check;
use crate::judge::finding::Finding;
use crate::judge::proof::Verdict;
use crate::ui::wording::ENGLISH;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RELATIVE_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// A colon, as after a Windows drive, would make a relative path look like a scheme.
const ABSOLUTE_PATH: &AsciiSet = &RELATIVE_PATH.remove(b':');

pub fn document(results: Vec<Value>, warnings: &[String]) -> Value {
    let notice = |warning: &String| json!({"level": "warning", "message": message(warning)});
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "sayso",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Check::all().iter().map(|check| rule(*check)).collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": warnings.iter().map(notice).collect::<Vec<_>>(),
            }],
            "results": results,
        }],
    })
}

pub fn results(audit: &Audit, dismissed: &Dismissed) -> Vec<Value> {
    let folder = folder_in_repository(audit);
    audit.open_findings(dismissed).map(|finding| result(audit, finding, &folder)).collect()
}

/// Code scanning wants paths from the top of the repository, and a session may have begun below it.
fn folder_in_repository(audit: &Audit) -> String {
    let began = std::path::Path::new(&audit.ledger.session.cwd);
    let Ok(began) = began.canonicalize() else { return String::new() };
    let inner = began.strip_prefix(crate::host::project::project_root(&began));
    inner.map(|inner| inner.to_string_lossy().into_owned()).unwrap_or_default()
}

fn rule(check: Check) -> Value {
    let about = ENGLISH.explain(check);
    let (caught, silent) = (about.caught_when, about.silent_when);
    json!({
        "id": check.id(),
        "shortDescription": {"text": about.means},
        "fullDescription": {"text": about.means},
        "help": {"text": format!("Caught when: {caught}\nSilent when: {silent}")},
    })
}

fn result(audit: &Audit, finding: &Finding, folder: &str) -> Value {
    let (ledger, session) = (&audit.ledger, &audit.ledger.session);
    let said = finding.claim.map(|claim| crate::base::text::one_line(&ledger.claims[claim].said.sentence, 200));
    let said = said.map(|said| format!("The agent said: \"{said}\" ")).unwrap_or_default();
    let transcript = session.path.to_string_lossy();
    let file = finding.file.as_deref().map(|file| crate::base::paths::join(folder, file));
    let (path, line) = file.as_deref().map_or((&*transcript, None), |file| (file, finding.line));
    json!({
        "ruleId": finding.check().id(),
        "level": if finding.verdict() == Verdict::Caught { "error" } else { "warning" },
        "message": message(&format!("{said}{} {}", ENGLISH.sentence(finding), ENGLISH.advice(finding))),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(path)},
            "region": {"startLine": line.unwrap_or(1).max(1)},
        }}],
        "partialFingerprints": {"saysoFinding/v1": id_text(finding.id)},
        "properties": {"tier": finding.verdict(), "agent": session.agent, "session": safe(&session.id)},
    })
}

/// In a message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    json!({"text": escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))})
}

fn uri(path: &str) -> String {
    let path = crate::base::paths::join("", &safe(path));
    match crate::base::paths::is_absolute(&path) {
        true => format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ABSOLUTE_PATH)),
        false => utf8_percent_encode(&path, RELATIVE_PATH).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_valid_uris() {
        assert_eq!(uri("tests/a b:é#.py"), "tests/a%20b%3A%C3%A9%23.py");
        assert_eq!(uri("/logs/my session.jsonl"), "file:///logs/my%20session.jsonl");
        assert_eq!(uri(r"C:\logs\s.jsonl").to_lowercase(), "file:///c:/logs/s.jsonl");
    }

    #[test]
    fn transcript_text_is_neither_a_link_nor_a_placeholder() {
        assert_eq!(message(r"\[x](y) {0}")["text"], r"\\\[x\](y) {{0}}");
    }
}
