//! The secrets that a command can see in its environment, which it may print in any shape.

use super::Spec;
use crate::base::order::SortInPlace;
use crate::base::text::{MASK, clean, is_secret_name, mask};

/// A shorter value, such as `1` or `true`, is a switch, and masking it would spoil the output.
const SHORTEST_SECRET: usize = 6;

/// The values of the secret-looking variables, longest first.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(spec: &Spec) -> Self {
        let inherited = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        let mut values = Vec::new();
        for (_, value) in inherited.chain(spec.env.clone()).filter(|(name, _)| is_secret_name(name)) {
            values.extend(value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SECRET).map(str::to_owned));
        }
        values.order_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn hide_values(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, value| text.replace(value, MASK))
    }

    /// These values and every other secret.
    pub fn hide(&self, text: &str) -> String {
        mask(&self.hide_values(&clean(text))).into_owned()
    }
}
