//! Gathers what a review needs: the commits, the sessions behind them and the receipts.

pub mod git;
