//! Turns one of the judge's facts into a sentence.
//!
//! A fact is an enum that serialises with a tag. The tag and the variant name its message, and its fields are the
//! arguments. Every text among them is masked and cut here, so that no message can forget to.

use crate::base::text::one_line;
use crate::host::language::Lang;
use crate::ui::messages::{self, t};
use fluent_bundle::FluentArgs;
use serde::Serialize;
use serde_json::{Map, Value};

const NAME_WIDTH: usize = 60;
const SENTENCE_WIDTH: usize = 240;

pub struct Fact(Value);

impl Fact {
    pub fn of(fact: &impl Serialize) -> Self {
        Self(serde_json::to_value(fact).expect("plain data"))
    }

    /// For an enum that has no tag of its own, as one in the cache can't.
    pub fn tagged(tag: &str, fact: &impl Serialize) -> Self {
        let (variant, fields) = match Self::of(fact).0 {
            Value::Object(by_variant) => by_variant.into_iter().next().unwrap_or_default(),
            variant => (variant.as_str().unwrap_or_default().to_owned(), Value::Null),
        };
        let mut tagged = Map::from_iter([(tag.to_owned(), variant.into())]);
        tagged.extend(fields.as_object().cloned().unwrap_or_default());
        Self(tagged.into())
    }

    pub fn variant(&self) -> &str {
        self.tag().1
    }

    pub fn say(&self, lang: Lang) -> String {
        let (tag, variant) = self.tag();
        messages::text(lang, &format!("{tag}-{variant}"), &self.arguments(lang))
    }

    pub fn attribute(&self, lang: Lang, attribute: &str) -> String {
        let (tag, variant) = self.tag();
        messages::text(lang, &format!("{tag}-{variant}.{attribute}"), &self.arguments(lang))
    }

    fn tag(&self) -> (&str, &str) {
        let first = self.0.as_object().and_then(|fields| fields.iter().next());
        first.map_or(("", ""), |(tag, variant)| (tag, variant.as_str().unwrap_or_default()))
    }

    /// Each field `x` also gives `has_x`, and a list gives `x_count`.
    fn arguments(&self, lang: Lang) -> FluentArgs<'static> {
        let mut arguments = FluentArgs::new();
        for (name, value) in self.0.as_object().into_iter().flatten().skip(1) {
            arguments.set(format!("has_{name}"), yes_or_no(!value.is_null()));
            let width = if matches!(name.as_str(), "sentence" | "text") { SENTENCE_WIDTH } else { NAME_WIDTH };
            match value {
                Value::Null => arguments.set(name.clone(), ""),
                Value::Bool(holds) => arguments.set(name.clone(), yes_or_no(*holds)),
                Value::Number(number) => arguments.set(name.clone(), to_tenths(number.as_f64().unwrap_or_default())),
                Value::String(text) => arguments.set(name.clone(), one_line(text, width)),
                Value::Object(_) => arguments.set(name.clone(), Self(value.clone()).say(lang)),
                Value::Array(items) => {
                    arguments.set(format!("{name}_count"), items.len());
                    arguments.set(name.clone(), listed(items, lang));
                }
            }
        }
        arguments
    }
}

fn yes_or_no(holds: bool) -> &'static str {
    if holds { "yes" } else { "no" }
}

fn to_tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

fn listed(items: &[Value], lang: Lang) -> String {
    let name = |index: usize| one_line(items.get(index).and_then(Value::as_str).unwrap_or_default(), NAME_WIDTH);
    t!(in lang, "listed", first = name(0), second = name(1), more = items.len().saturating_sub(1))
}
