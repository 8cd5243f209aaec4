//! The one table of keys. It drives input, the footer and help, and the config file patches it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde::Deserialize;
use std::collections::BTreeMap;

macro_rules! actions {
    ($($group:literal { $($action:ident $keys:literal $help:literal)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Action { $($($action,)*)* }

        /// Each group of the help, with its actions, their default keys and what they do.
        pub const TABLE: &[(&str, &[(Action, &str, &str)])] = &[$(($group, &[$((Action::$action, $keys, $help),)*]),)*];
    };
}

actions! {
    "Settle findings" {
        Next "n" "next open finding, in any session"
        Previous "N" "previous open finding"
        Dismiss "d" "dismiss it, or restore it"
        Undo "u" "undo a dismissal or an ignore"
        ShowDismissed "D" "show or hide what was dismissed"
        Ignore "i" "stale claim: ignore this file type"
        Verify "r" "re-verify: run the checks now"
        Edit "e" "open the file in your editor"
        Copy "y" "copy the finding as Markdown"
        CopyResume "Y" "copy the command to resume"
        Reviewed "m" "mark the session reviewed, or not"
    }
    "See what happened" {
        Evidence "1" "evidence: the chain and its proofs"
        Output "2" "output; again: the whole session's"
        Diff "3" "diff; again: the whole session's"
        Timeline "4" "timeline of the session"
        Stats "S" "totals of the sessions listed"
        Log "L" "log of what sayso was asked to run"
        Warnings "w" "warnings"
    }
    "Move" {
        Down "j down" "down"
        Up "k up" "up"
        PageDown "pagedown space ctrl-d" "a page down"
        PageUp "pageup b ctrl-u" "a page up"
        Top "g home" "to the top"
        Bottom "G end" "to the bottom"
        NextSection "]" "next file, command or session"
        PreviousSection "[" "previous file, command or session"
        NextPane "tab" "next pane"
        PreviousPane "backtab" "previous pane"
        Enter "enter l right" "into the pane on the right"
        Leave "h left" "back to the pane on the left"
        Zoom "z" "fill the screen with this pane"
    }
    "Narrow the list" {
        Find "/" "find sessions, or text in a view"
        FilterProject "p" "this project, or all"
        FilterStatus "s" "by status"
        FilterAgent "a" "by agent"
        FilterAge "t" "by age"
        Back "esc" "close, cancel or clear"
    }
    "Other" {
        Help "?" "this help"
        Quit "q" "quit"
    }
}

const NAMED: [(&str, KeyCode); 15] = [
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("tab", KeyCode::Tab),
    ("backtab", KeyCode::BackTab),
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("space", KeyCode::Char(' ')),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
];

#[derive(Debug, Clone)]
struct Key {
    name: String,
    press: (KeyCode, KeyModifiers),
}

impl Key {
    fn parse(name: &str) -> Result<Self, String> {
        let (modifiers, rest) = match name.split_once('-') {
            Some(("ctrl", "c")) => return Err("ctrl-c always quits".into()),
            Some(("ctrl", rest)) => (KeyModifiers::CONTROL, rest),
            Some(("alt", rest)) => (KeyModifiers::ALT, rest),
            _ => (KeyModifiers::NONE, name),
        };
        let named = NAMED.iter().find(|(known, _)| *known == rest).map(|(_, code)| *code);
        let function = || rest.strip_prefix('f')?.parse().ok().map(KeyCode::F);
        let code = named.or(rest.parse().ok().map(KeyCode::Char)).or_else(function);
        let unknown = || format!("unknown key `{name}`; write a character, or a name such as enter, f5 or ctrl-d");
        Ok(Self { name: name.into(), press: (code.ok_or_else(unknown)?, modifiers) })
    }
}

/// An action's keys, written with spaces between them.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct KeyList(Vec<Key>);

impl TryFrom<String> for KeyList {
    type Error = String;

    fn try_from(names: String) -> Result<Self, String> {
        names.split_whitespace().map(Key::parse).collect::<Result<_, _>>().map(Self)
    }
}

/// The `[keys]` table of the config file.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "BTreeMap<Action, KeyList>")]
pub struct Bindings(BTreeMap<Action, KeyList>);

impl TryFrom<BTreeMap<Action, KeyList>> for Bindings {
    type Error = String;

    fn try_from(table: BTreeMap<Action, KeyList>) -> Result<Self, String> {
        let keys: Vec<_> = table.values().flat_map(|keys| &keys.0).collect();
        match keys.iter().find(|key| keys.iter().filter(|other| other.press == key.press).count() > 1) {
            Some(key) => Err(format!("the key `{}` is given twice", key.name)),
            None => Ok(Self(table)),
        }
    }
}

pub struct Keys(BTreeMap<Action, KeyList>);

impl Keys {
    /// A key that the user gave to one action is taken from any other.
    pub fn new(Bindings(own): &Bindings) -> Self {
        let is_free = |key: &Key| own.values().flat_map(|keys| &keys.0).all(|taken| taken.press != key.press);
        let defaults = TABLE.iter().flat_map(|(_, actions)| *actions).map(|(action, names, _)| {
            (*action, KeyList(names.split(' ').flat_map(Key::parse).filter(is_free).collect()))
        });
        Self(defaults.chain(own.clone()).collect())
    }

    pub fn action(&self, event: KeyEvent) -> Option<Action> {
        let press = (event.code, event.modifiers - KeyModifiers::SHIFT);
        self.0.iter().find(|(_, keys)| keys.0.iter().any(|key| key.press == press)).map(|(action, _)| *action)
    }

    pub fn names(&self, action: Action) -> impl Iterator<Item = &str> {
        self.0[&action].0.iter().map(|key| key.name.as_str())
    }

    /// The key to name in a hint.
    pub fn name(&self, action: Action) -> &str {
        self.names(action).next().unwrap_or("(no key)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_documented_keys_are_the_defaults() {
        let manual = include_str!("../../docs/configuration.md");
        let example = crate::base::text::between(manual, "```toml\n[keys]\n", "```").unwrap();
        let Bindings(documented) = toml::from_str(example).unwrap();
        let (documented, defaults) = (Keys(documented), Keys::new(&Bindings::default()));
        for (action, names, _) in TABLE.iter().flat_map(|(_, actions)| *actions) {
            for keys in [&documented, &defaults] {
                assert_eq!(keys.names(*action).collect::<Vec<_>>().join(" "), *names);
            }
        }
    }

    #[test]
    fn a_key_given_to_another_action_leaves_its_default_one() {
        let keys = Keys::new(&toml::from_str("dismiss = 'j f5'").unwrap());
        assert_eq!(keys.action(KeyCode::Char('j').into()), Some(Action::Dismiss));
        assert_eq!(keys.action(KeyCode::F(5).into()), Some(Action::Dismiss));
        assert_eq!(keys.action(KeyCode::Char('d').into()), None);
        assert_eq!(keys.name(Action::Down), "down");
    }

    #[test]
    fn a_key_cannot_serve_two_actions() {
        assert!(toml::from_str::<Bindings>("dismiss = 'x'\nundo = 'x'").is_err());
    }
}
