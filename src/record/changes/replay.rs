//! Rebuilds a file's content around each edit, from whatever copies of it are known.

use super::sed;
use crate::record::timeline::{Delta, Replacement};
use std::borrow::Cow;
use std::sync::Arc;

/// One file before and after an edit. Either may be unknown.
#[derive(Debug, Clone, Default)]
pub struct Versions {
    pub before: Option<Arc<str>>,
    pub after: Option<Arc<str>>,
}

impl Versions {
    pub fn both(&self) -> Option<(&str, &str)> {
        self.before.as_deref().zip(self.after.as_deref())
    }
}

/// The pieces of text that an edit swapped, where that is known without the file.
pub fn replacements(delta: &Delta) -> Option<Cow<'_, [Replacement]>> {
    let added = |text: &String| Some(Cow::Owned(vec![Replacement { new: text.clone(), ..Replacement::default() }]));
    match delta {
        Delta::Replace(replacements) => Some(Cow::Borrowed(replacements)),
        Delta::Sed { script, extended } => sed::as_replacements(script, *extended).map(Cow::Owned),
        Delta::Create(text) | Delta::Append(text) => added(text),
        _ => None,
    }
}

/// The file after `delta`.
pub fn apply(delta: &Delta, before: Option<&str>) -> Option<String> {
    match delta {
        Delta::Create(content) | Delta::Write(content) => Some(content.clone()),
        Delta::Delete => Some(String::new()),
        Delta::Append(text) => Some(format!("{}{text}", before?)),
        Delta::Replace(replacements) => replacements
            .iter()
            .try_fold(Cow::Borrowed(before?), |text, swap| {
                swapped(&text, &swap.old, &swap.new, swap.everywhere).map(Cow::Owned)
            })
            .map(Cow::into_owned),
        Delta::Sed { script, extended } => sed::apply(script, *extended, before?),
        Delta::Move { .. } => before.map(str::to_owned),
        Delta::Restore | Delta::Unknown | Delta::Noticed => None,
    }
}

/// The file before `delta`, if its new text stands in just one place.
pub fn revert(delta: &Delta, after: &str) -> Option<String> {
    let undo = |text: String, swap: &Replacement| {
        (!swap.new.is_empty() && text.matches(&swap.new).count() == 1).then(|| text.replacen(&swap.new, &swap.old, 1))
    };
    replacements(delta)?.iter().rev().try_fold(after.to_owned(), undo)
}

fn swapped(text: &str, old: &str, new: &str, everywhere: bool) -> Option<String> {
    const MAX_GROWTH_BYTES: usize = 16 << 20;
    let places = memchr::memmem::find_iter(text.as_bytes(), old).take(if everywhere { usize::MAX } else { 1 });
    let (mut after, mut copied) = (String::with_capacity(text.len() + new.len()), 0);
    for at in places.take_while(|_| !old.is_empty()) {
        after.extend([&text[copied..at], new]);
        copied = at + old.len();
        if after.len() > text.len() + MAX_GROWTH_BYTES {
            return None;
        }
    }
    (copied > 0).then(|| after + &text[copied..])
}

/// Whether `later` is exactly the reverse of `earlier`.
pub fn undoes(later: &Delta, earlier: &Delta) -> bool {
    if let (Delta::Delete, Delta::Create(_)) = (later, earlier) {
        return true;
    }
    let (Delta::Replace(_) | Delta::Sed { .. }, Delta::Replace(_) | Delta::Sed { .. }) = (later, earlier) else {
        return false;
    };
    let (Some(later), Some(earlier)) = (replacements(later), replacements(earlier)) else { return false };
    let reverses = |(back, forth): (&Replacement, &Replacement)| {
        if back.old.len() + forth.old.len() != back.new.len() + forth.new.len() {
            return false;
        }
        // The two edits may quote different amounts of the text around the change.
        let is_within = |outer: &Replacement, inner: &Replacement| {
            !inner.new.is_empty() && outer.old.replacen(&inner.new, &inner.old, 1) == outer.new
        };
        is_within(back, forth) || is_within(forth, back)
    };
    later.len() == earlier.len()
        && (later.iter().zip(earlier.iter()).all(reverses) || later.iter().zip(earlier.iter().rev()).all(reverses))
}
