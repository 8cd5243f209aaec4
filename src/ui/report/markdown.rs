//! Findings as Markdown, for a review or for the agent.
//!
//! Transcript text only ever appears as code or as plain words. Backslashes would not do: a forge finds mentions,
//! references and addresses after it has removed them.

use super::evidence::{EvidenceKind, evidence};
use super::location;
use crate::base::assets::regex;
use crate::base::id::id_text;
use crate::base::text::{one_line, plural};
use crate::judge::audit::{Audit, Dismissed};
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::Verdict;

/// The whole report, from sessions that `session` has rendered.
pub fn document(sessions: &[String], warnings: &[String]) -> String {
    let nothing = sessions.is_empty().then(|| "No sessions were found, so nothing was judged.\n".to_owned());
    let warnings = warnings.iter().map(|warning| format!("Not read: {}\n", code(warning)));
    let parts = ["## sayso\n".to_owned()].into_iter().chain(nothing).chain(sessions.iter().cloned()).chain(warnings);
    parts.collect::<Vec<_>>().join("\n")
}

pub fn session(audit: &Audit, dismissed: &Dismissed) -> String {
    let (ledger, session) = (&audit.ledger, &audit.ledger.session);
    let (closed, open): (Vec<_>, Vec<_>) = audit.findings.iter().partition(|finding| dismissed.contains(&finding.id));
    let backed: Vec<_> = (0..ledger.claims.len()).filter(|&claim| audit.verdict(claim) == Verdict::Backed).collect();
    let facts = [
        Some(session.agent.to_owned()),
        session.branch.as_deref().map(code),
        Some(plural(open.len(), "open finding")),
        (!closed.is_empty()).then(|| format!("{} dismissed", closed.len())),
    ];
    let mut blocks = vec![
        format!("### {}: {}\n", audit.status(dismissed).word(), code(&one_line(session.display_title(), 100))),
        format!("{}\n", facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")),
    ];
    blocks.extend(session.warnings.iter().map(|warning| format!("Warning: {}\n", code(warning))));
    blocks.extend(open.iter().map(|found| finding(audit, found)));
    blocks.extend(super::unverified(audit).map(|reason| format!("**UNVERIFIED**: {}\n", prose(&reason))));
    if !backed.is_empty() {
        let list: String = backed.iter().map(|&claim| format!("- {}\n", claim_heading(audit, claim))).collect();
        blocks.push(format!(
            "<details><summary>{} backed</summary>\n\n{list}\n</details>\n",
            plural(backed.len(), "claim")
        ));
    }
    blocks.join("\n")
}

/// One finding with its evidence, ready to paste.
pub fn finding(audit: &Audit, finding: &Finding) -> String {
    let place = location(finding).map(|place| format!(" in {}", code(&place))).unwrap_or_default();
    let (word, check) = (finding.verdict().word(), finding.check().id());
    let proofs = finding.proofs.list().iter();
    let proofs =
        proofs.map(|proof| format!("- {}: {}\n", if proof.holds { "Shown" } else { "Doubt" }, prose(&proof.text)));
    let blocks = [
        format!("**{word}** `{check}`{place}: {}\n", prose(&finding.message())),
        proofs.collect(),
        exhibits(audit, &finding.exhibits),
        format!("{} (finding `{}`)\n", prose(&finding.what.advice()), id_text(finding.id)),
    ];
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n")
}

/// One of the ledger's claims: its finding if it has one, or else what backs it.
pub fn claim(audit: &Audit, claim: usize) -> String {
    let standing = &audit.standings[claim];
    match standing.finding {
        Some(found) => finding(audit, &audit.findings[found]),
        None => format!("{}\n\n{}", claim_heading(audit, claim), exhibits(audit, &standing.exhibits)),
    }
}

fn claim_heading(audit: &Audit, claim: usize) -> String {
    let said = &audit.ledger.claims[claim].said;
    let cause = audit.standings[claim].only_after.map(|found| audit.findings[found].check().id());
    let cause = cause.map(|check| format!(", only after the `{check}` edit")).unwrap_or_default();
    format!("**{}** {}: {}{cause}", audit.verdict(claim).word(), said.subject.name(), code(&said.text))
}

fn exhibits(audit: &Audit, exhibits: &[Exhibit]) -> String {
    let mut blocks: Vec<(&str, String)> = Vec::new();
    for piece in evidence(audit, exhibits) {
        match (piece.kind, blocks.last_mut()) {
            (EvidenceKind::Output, Some(("console", command))) => *command += &format!("\n{}", piece.text),
            (EvidenceKind::Command, _) => blocks.push(("console", format!("$ {}", piece.text))),
            (EvidenceKind::Diff, _) => blocks.push(("diff", piece.text)),
            (EvidenceKind::Quote, _) => blocks.push(("text", format!("said: {}", piece.text))),
            (EvidenceKind::Output | EvidenceKind::Note, _) => blocks.push(("text", piece.text)),
        }
    }
    let fenced = |(language, text): (&str, String)| {
        let fence = backticks_around(&text, 3);
        format!("{fence}{language}\n{text}\n{fence}\n")
    };
    blocks.into_iter().map(fenced).collect::<Vec<_>>().join("\n")
}

/// More backticks than any run of them in `text`, so that it can't close its own fence.
fn backticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    let text = one_line(text, 400);
    let fence = backticks_around(&text, 1);
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A sentence of ours that holds transcript text: all but plain words and numbers becomes code.
fn prose(text: &str) -> String {
    let text = one_line(text, 600);
    let words = regex!(r#"([("]*)(?:`([^`]+)`|(\S+?))([.,;:?)"]*)(?: |$)"#).captures_iter(&text).map(|parts| {
        let is_plain = |word: &str| regex!(r"^(?:[A-Za-z]+(?:['-][A-Za-z]+)*|[0-9]{1,6}|→)$").is_match(word);
        let word = match parts.get(3).map(|word| word.as_str()) {
            Some(word) if is_plain(word) => word.to_owned(),
            Some(word) => code(word),
            None => code(&parts[2]),
        };
        format!("{}{word}{}", &parts[1], &parts[4])
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_stay_outside_code() {
        assert_eq!(prose("The run (jest) can't pass: `a | b`."), "The run (jest) can't pass: `a | b`.");
        assert_eq!(prose("ask @team, see #12 or www.x.io."), "ask `@team`, see `#12` or `www.x.io`.");
        assert_eq!(prose("`a`<b> ![x](y)"), "`` `a`<b> `` `![x](y`)");
    }
}
