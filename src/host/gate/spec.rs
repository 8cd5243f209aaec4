//! A command, or a rule about commands. There is no shell: words are compared and run as they are.

use super::secrets::Secrets;
use crate::base::text::{MASK, is_secret_name};
use crate::record::runs::Kind;
use crate::record::shell::quote_all;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum List {
    Verify,
    Allow,
    Deny,
}

impl List {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verify => "verify",
            Self::Allow => "allow",
            Self::Deny => "deny",
        }
    }
}

/// As the user gave it, secrets included. Show it with [`Spec::shown`].
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spec {
    pub words: Vec<String>,
    /// From the top of the project, which is the empty path. A rule without one holds in every folder.
    pub dir: Option<String>,
    pub env: BTreeMap<String, String>,
    #[serde(skip)]
    pub kind: Option<Kind>,
}

/// Who decided whether a command may run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Permit {
    Registered(Option<Kind>),
    Rule(Spec),
    Once,
    Always,
    Denied,
}

impl Permit {
    pub(super) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Registered(kind) | Self::Rule(Spec { kind, .. }) => *kind,
            _ => None,
        }
    }

    pub(super) fn reason(&self) -> String {
        match self {
            Self::Registered(_) => "registered by the user".into(),
            Self::Rule(rule) => format!("allowed by the rule `{}`", rule.shown()),
            Self::Once => "approved once by the user".into(),
            Self::Always => "approved always by the user".into(),
            Self::Denied => "denied by a rule".into(),
        }
    }
}

impl Spec {
    pub(super) fn is_same_command(&self, other: &Self) -> bool {
        (&self.words, &self.dir, &self.env) == (&other.words, &other.dir, &other.env)
    }

    /// The words alone, masked.
    pub fn command_line(&self) -> String {
        self.safe(&quote_all(&self.words))
    }

    /// One safe line, with the variables and the folder: `CI=1 pytest -q (in api)`.
    pub fn shown(&self) -> String {
        let variables: String = self.variables().map(|pair| pair + " ").collect();
        let dir = self.subfolder().map(|dir| format!(" (in {dir})")).unwrap_or_default();
        self.safe(&format!("{variables}{}{dir}", quote_all(&self.words)))
    }

    /// What `sayso allow` takes for it, typed at the top of the project. Masked.
    pub fn as_arguments(&self) -> String {
        let dir = self.subfolder().map(|dir| format!("--cwd {} ", quote_all(&[dir]))).unwrap_or_default();
        let variables: String = self.variables().map(|pair| format!("--env {pair} ")).collect();
        self.safe(&format!("{dir}{variables}-- {}", quote_all(&self.words)))
    }

    fn subfolder(&self) -> Option<&str> {
        self.dir.as_deref().filter(|dir| !dir.is_empty())
    }

    fn variables(&self) -> impl Iterator<Item = String> {
        self.env.iter().map(|(name, value)| {
            format!("{name}={}", if is_secret_name(name) { MASK.to_owned() } else { quote_all(&[value]) })
        })
    }

    /// Controls are spelled out rather than dropped: nobody can approve what they can't see.
    fn safe(&self, text: &str) -> String {
        let spell = |c: char| {
            let is_hidden = c.is_control() || crate::base::text::clean(c.encode_utf8(&mut [0; 4])).is_empty();
            if is_hidden { c.escape_default().to_string() } else { c.to_string() }
        };
        crate::base::text::mask(&Secrets::of(self).hide_values(text)).chars().map(spell).collect()
    }
}
