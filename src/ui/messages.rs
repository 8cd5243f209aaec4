//! Sentences for people, from the Fluent files in `assets/messages/`.

use crate::host::language::Lang;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use std::sync::OnceLock;

type Bundle = FluentBundle<FluentResource>;

/// A command needs few of the files, so each is parsed when one of its messages is first asked for.
struct Catalog {
    files: &'static [File],
    /// Each message's name, in order, with the place of its file in `files`.
    homes: &'static [(&'static str, usize)],
}

/// One file's text in each language. A message can quote only those in its own file.
struct File {
    en: &'static str,
    ja: &'static str,
    ko: &'static str,
}

const CATALOG: Catalog = include!(concat!(env!("OUT_DIR"), "/messages.rs"));

static CHOSEN: OnceLock<Lang> = OnceLock::new();

/// A message in the reader's language: `t!("tests-fail", count = 2)`. Transcript text in an argument must be safe.
/// `t!(in lang, "tests-fail")` gives it in another.
macro_rules! t {
    (in $lang:expr, $id:expr $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_mut)]
        let mut arguments = fluent_bundle::FluentArgs::new();
        $(arguments.set(stringify!($name), $value);)*
        $crate::ui::messages::text($lang, $id, &arguments)
    }};
    ($($message:tt)*) => {
        $crate::ui::messages::t!(in $crate::ui::messages::lang(), $($message)*)
    };
}
pub(crate) use t;

/// Sets the reader's language. The first choice stands, so the command line outranks the config file.
pub fn choose(lang: Option<Lang>) {
    if let Some(lang) = lang {
        CHOSEN.get_or_init(|| lang);
    }
}

pub fn lang() -> Lang {
    CHOSEN.get().copied().unwrap_or_default()
}

/// `id` names a message, or one of its attributes as in `claim-stale.silent`.
pub fn text(lang: Lang, id: &str, arguments: &FluentArgs) -> String {
    find(lang, id, arguments).or_else(|| find(Lang::En, id, arguments)).unwrap_or_else(|| {
        debug_assert!(false, "assets/messages/en has no message {id}");
        id.to_owned()
    })
}

fn find(lang: Lang, id: &str, arguments: &FluentArgs) -> Option<String> {
    let (name, attribute) = id.split_once('.').unzip();
    let name = name.unwrap_or(id);
    let bundle = bundle_with(name, lang)?;
    let message = bundle.get_message(name)?;
    let pattern = match attribute {
        Some(attribute) => message.get_attribute(attribute)?.value(),
        None => message.value()?,
    };
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(arguments), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    Some(text)
}

fn bundle_with(name: &str, lang: Lang) -> Option<&'static Bundle> {
    type Bundles = [OnceLock<Bundle>; CATALOG.files.len()];
    static ENGLISH: Bundles = [const { OnceLock::new() }; _];
    static JAPANESE: Bundles = [const { OnceLock::new() }; _];
    static KOREAN: Bundles = [const { OnceLock::new() }; _];

    let (_, file) = CATALOG.homes[CATALOG.homes.binary_search_by_key(&name, |(name, _)| name).ok()?];
    let (bundles, source) = match lang {
        Lang::En => (&ENGLISH, CATALOG.files[file].en),
        Lang::Ja => (&JAPANESE, CATALOG.files[file].ja),
        Lang::Ko => (&KOREAN, CATALOG.files[file].ko),
    };
    Some(bundles[file].get_or_init(|| parse(source, lang)))
}

fn parse(source: &str, lang: Lang) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![lang.code().parse().expect("a language code")]);
    // Terminals draw the isolation marks, or count them as columns.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(source.to_owned()).map_err(|(_, errors)| errors);
    bundle.add_resource(resource.expect("valid Fluent")).expect("each message is defined once");
    bundle
}
