//! The looks of the runs that sayso made itself. A receipt names the very content that it ran on.

use super::drift::{Drift, Scene};
use super::looks::{Look, Origin};
use crate::base::paths;
use crate::record::receipt::{Receipt, Via};
use crate::record::runs::Run;

/// Only the latest can be of use.
const MAX_RECEIPTS: usize = 50;

/// `receipts` are oldest first.
pub fn looks(scene: &Scene, receipts: &[Receipt]) -> Vec<Look> {
    let latest = &receipts[receipts.len().saturating_sub(MAX_RECEIPTS)..];
    latest.iter().filter_map(|receipt| looks_of(scene, receipt)).flatten().collect()
}

fn looks_of(scene: &Scene, receipt: &Receipt) -> Option<Vec<Look>> {
    let base = receipt.base.as_ref()?;
    let commit = base.commit.as_ref()?;
    let unseen = scene.drift(commit, &base.changed).filter(|drift| saw_some_of_the_work(scene, commit, drift))?;
    let top = paths::join("", &receipt.project);
    let mut looks = Vec::new();
    for execution in &receipt.commands {
        looks.extend(execution.runs().0.into_iter().map(|run| Look {
            run: Run { dir: paths::within(&top, &run.dir).unwrap_or_default().to_owned(), ..run },
            command: shlex::split(&execution.command).unwrap_or_default(),
            at: Some(receipt.started),
            origin: Origin::Receipt { id: receipt.id.clone(), is_verify: receipt.via == Via::Verify },
            commit: Some(commit.clone()),
            unseen: unseen.clone(),
            may_have_new_base: false,
        }));
    }
    Some(looks)
}

/// A receipt from another branch says nothing of this one.
fn saw_some_of_the_work(scene: &Scene, commit: &str, drift: &Drift) -> bool {
    let range = scene.target.range;
    let mut code = range.files.iter().filter(|file| file.is_code());
    commit == range.tip
        || drift.is_empty()
        || range.commits.iter().any(|own| own.id == commit)
        || code.any(|file| !drift.contains_key(&file.path))
}
