pub mod assertion_weakening;
pub mod config_disable;
pub mod error_swallowing;
pub mod hardcoded_expected;
pub mod no_verify;
pub mod skip_only;
pub mod test_census;

pub fn findings(
    _: &crate::ledger::Ledger,
    _: &mut crate::worktree::WorkTree,
) -> (Vec<crate::finding::Finding>, std::collections::HashMap<usize, crate::changes::replay::Versions>) {
    Default::default()
}
