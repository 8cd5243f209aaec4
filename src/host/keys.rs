//! The one table of keys. It drives input, the footer and help, and the config file patches it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde::Deserialize;
use std::collections::BTreeMap;

macro_rules! actions {
    ($($group:literal { $($action:ident $keys:literal)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::IntoStaticStr)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum Action { $($($action,)*)* }

        /// Each group of the help, with its actions and their default keys. Their words are the messages
        /// `tui-keys-GROUP` and `tui-key-ACTION`.
        pub const GROUPS: &[(&str, &[(Action, &str)])] = &[$(($group, &[$((Action::$action, $keys),)*]),)*];
    };
}

actions! {
    "settle" {
        Next "n"
        Previous "N"
        Dismiss "d"
        DismissAll "X"
        Mute "M"
        Ignore "i"
        Undo "u"
        ShowDismissed "D"
        Reviewed "m"
    }
    "act" {
        HandBack "f"
        Copy "y"
        CopyResume "Y"
        Verify "r"
        Edit "e"
    }
    "narrow" {
        Find "/"
        Order "o"
        FilterProject "p"
        FilterStatus "s"
        FilterAgent "a"
        FilterAge "t"
        Back "esc"
    }
    "see" {
        Evidence "1"
        Output "2"
        Diff "3"
        Timeline "4"
        Branch "B"
        Stats "S"
        Log "L"
        Warnings "w"
        Help "?"
        Quit "q"
    }
    "move" {
        Down "j down"
        Up "k up"
        PageDown "pagedown space ctrl-d"
        PageUp "pageup b ctrl-u"
        Top "g home"
        Bottom "G end"
        NextSection "]"
        PreviousSection "["
        NextPane "tab"
        PreviousPane "backtab"
        Enter "enter l right"
        Leave "h left"
        Zoom "z"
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
        let defaults = GROUPS
            .iter()
            .flat_map(|(_, actions)| *actions)
            .map(|(action, names)| (*action, KeyList(names.split(' ').flat_map(Key::parse).filter(is_free).collect())));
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
    pub fn name(&self, action: Action) -> Option<&str> {
        self.names(action).next()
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
        for (action, names) in GROUPS.iter().flat_map(|(_, actions)| *actions) {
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
        assert_eq!(keys.name(Action::Down), Some("down"));
    }

    #[test]
    fn a_key_cannot_serve_two_actions() {
        assert!(toml::from_str::<Bindings>("dismiss = 'x'\nundo = 'x'").is_err());
    }
}
